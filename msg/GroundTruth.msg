# What only the virtual head knows, at each tick of its camera.

std_msgs/Header header
float64 time              # s since the scene began
float64 pan               # rad; where the camera really points
float64 tilt
float64 error             # rad from the camera's axis to the nearest target; NaN without one
string phase              # what is going on in the scene
