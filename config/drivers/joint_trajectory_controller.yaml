# A head under ros2_control's joint_trajectory_controller. The values are those of PAL's TIAGo;
# take yours from your URDF.
#
#   ros2 launch gaze_active_sampling head.launch.py params_file:=joint_trajectory_controller.yaml \
#     command_topic:=/head_controller/joint_trajectory \
#     image_topic:=/head_front_camera/rgb/image_raw
#
# If the controller has other joints too, set its allow_partial_joints_goal.
/**:
  ros__parameters:
    driver: joint_trajectory
    joint_names: [head_1_joint, head_2_joint]
    joint_signs: [1, -1]        # head_2_joint rises as the head looks up
    pan_limits: [-1.2, 1.2]     # the URDF's ±75°, less its 0.07 rad safety margin
    tilt_limits: [-0.95, 0.7]   # -60° to 45°, likewise
    max_speed: 1.5              # the URDF allows 3
    base_frame: torso_lift_link
