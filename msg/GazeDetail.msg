# A gaze with all that it was based on. Published only while something subscribes.

Gaze gaze
Choice choice
sensor_msgs/Image priority  # 32FC1 over the frame, before inhibition of return
Face[] faces
