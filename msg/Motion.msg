# Motion energy over a frame, with the camera's own motion taken out.

std_msgs/Header header    # the frame's
FrameInfo info
sensor_msgs/Image energy  # 32FC1, small; negative where it could not be measured
