# A head under ros2_control's forward_command_controller with `interface_name: velocity`.
#
#   ros2 launch gaze_active_sampling head.launch.py params_file:=velocity_controller.yaml \
#     command_topic:=/forward_velocity_controller/commands
#
# The controller's `joints` must be the pan joint, then the tilt joint, and no others. It keeps the
# last velocity for ever, so the hardware needs its own timeout and its own position limits.
/**:
  ros__parameters:
    driver: velocity
    joint_names: [pan, tilt]
    joint_signs: [1, 1]         # URDF axes 0 0 1 and 0 1 0
    pan_limits: [-1.0, 1.0]
    tilt_limits: [-0.5, 0.5]
    max_speed: 1.0
