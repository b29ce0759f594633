# A FLIR pan-tilt unit under flir_ptu_driver. The limits are inside those of the D46.
#
#   ros2 launch gaze_active_sampling head.launch.py params_file:=flir_ptu.yaml \
#     command_topic:=/ptu/cmd
#
# The driver's launch file sends its state to /joint_states; if yours does not, add
# joint_states_topic:=/ptu/state. The unit refuses speeds outside the driver's min_pan_speed to
# max_pan_speed (and the same for tilt), so keep max_speed between them.
/**:
  ros__parameters:
    driver: joint_state
    joint_names: [ptu_pan, ptu_tilt]
    joint_signs: [1, -1]        # ptu_tilt rises as the head looks up
    pan_limits: [-1.5, 1.5]     # the unit reaches ±2.775: widen this if your cables allow
    tilt_limits: [-0.8, 0.5]    # the unit reaches -0.82 to 0.52
    max_speed: 1.0
    max_acceleration: 5.0
    base_frame: ptu_base_link
