# The surprise map and the interest points drawn from it.

std_msgs/Header header      # the frame's
FrameInfo info
sensor_msgs/Image surprise  # 32FC1, small
float32[] points            # x0, y0, x1, y1, ... in the input image's pixels
