# All that the overlay draws on a frame. Published only while something subscribes.

GazeDetail detail
People people
float64[] ignore_zones    # rad; pan from, pan to, tilt from and tilt to for each zone
float64[] cues            # rad; pan and tilt for each cue that is running
