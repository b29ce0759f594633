# A head under ros2_control's forward_command_controller with `interface_name: position`.
#
#   ros2 launch gaze_active_sampling head.launch.py params_file:=forward_command_controller.yaml \
#     command_topic:=/forward_position_controller/commands
#
# The message has no names: the controller's `joints` must be the pan joint, then the tilt joint,
# and no others. It hands each position straight to the motors, so the head moves in one small
# step a frame; set the motors' own speed limit too.
/**:
  ros__parameters:
    driver: float64_multi_array
    joint_names: [pan, tilt]
    joint_signs: [1, 1]         # URDF axes 0 0 1 and 0 1 0
    pan_limits: [-1.0, 1.0]
    tilt_limits: [-0.5, 0.5]
    max_speed: 1.0
