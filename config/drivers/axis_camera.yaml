# An Axis dome camera under axis_camera with `enable_ptz:=true`. Its joints come once a second.
#
#   ros2 launch gaze_active_sampling head.launch.py params_file:=axis_camera.yaml \
#     command_topic:=/cmd/velocity image_topic:=/image_raw image_transport:=compressed
#
# axis_camera has no timeout: if the network or this computer fails, the camera goes on turning.
# Set the camera's own pan and tilt limits too.
/**:
  ros__parameters:
    driver: velocity
    velocity_message: ptz
    joint_names: [axis_pan_joint, axis_tilt_joint]   # `axis` is the driver's camera_name
    joint_signs: [-1, -1]       # rising values look right and up
    pan_limits: [-3.0, 3.0]     # for a dome that turns without end, set continuous_pan: true
    tilt_limits: [0.0, 1.2]     # an upright dome reaches 0 to 1.57, a hanging one -1.57 to 0
    max_speed: 1.0              # the driver allows 2.61
    base_frame: axis_base_link
