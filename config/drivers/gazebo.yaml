# The head of resource/head, under Gazebo's JointPositionController. gazebo.launch.py loads this.
/**:
  ros__parameters:
    driver: float64
    joint_names: [pan, tilt]
    joint_signs: [1, 1]
    pan_limits: [-1.2, 1.2]
    tilt_limits: [-0.4, 0.4]
    max_speed: 3.0
    base_frame: base_link
