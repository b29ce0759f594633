float32 pan
float32 tilt
float32 zoom
