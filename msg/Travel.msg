# How far the camera's own travel has moved near things. Published when it changes.

std_msgs/Header header    # the frame's
float64 travel            # rad, summed over all frames so far
