# The head of Hello Robot's Stretch, under stretch_driver in its default `position` mode.
#
#   ros2 launch gaze_active_sampling head.launch.py params_file:=stretch.yaml \
#     command_topic:=/stretch_controller/follow_joint_trajectory \
#     joint_states_topic:=/stretch/joint_states image_topic:=/camera/color/image_raw
#
# The driver ignores a goal's times, so the head takes each step, up to five a second, at its own
# speed. It also saves every goal as a file in its `goals` folder: empty that from time to time.
/**:
  ros__parameters:
    driver: follow_joint_trajectory
    joint_names: [joint_head_pan, joint_head_tilt]
    joint_signs: [1, -1]        # joint_head_tilt rises as the head looks up
    pan_limits: [-3.0, 1.4]     # the URDF has -3.9 to 1.5
    tilt_limits: [-1.0, 0.6]    # the URDF has -1.53 to 0.79
    max_speed: 1.0              # as in the URDF
    camera_roll: 1.5708         # the camera is mounted on its side
    base_frame: base_link
