# The faces in one frame.

std_msgs/Header header    # the frame's
FrameInfo info
Face[] faces              # best first
