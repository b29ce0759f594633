# Copy this file, uncomment what differs for your head, and pass it as params_file.
# The values shown are the default preset's. Any that you uncomment overrides the preset.
# Written by `make parameters`.

# `/**` makes the values apply to every node, in any namespace.
/**:
  ros__parameters:
    ## ---- Run ----

    ## The set of values that other parameters start from. (default, paper)
    preset: default

    ## Seed of every random draw. (0 to 9007199254740992)
    # seed: 0

    ## Watch the stream for faces, and meet people's eyes.
    # faces: false

    ## Wait for all inputs of each frame and drop none. For recordings and simulations.
    # lockstep: false

    ## ---- Joints ----

    ## Names of the pan and tilt joints.
    # joint_names: [pan, tilt]

    ## 1 where a rising joint value looks left (pan) or down (tilt), else -1. (-1, 1)
    # joint_signs: [1, 1]

    ## Joint values at which the head looks straight ahead. (-7 to 7; rad)
    # joint_offsets: [0.0, 0.0]

    ## ---- Limits ----

    ## Lowest and highest value of the pan joint. (-7 to 7; rad)
    # pan_limits: [-1.0, 1.0]

    ## Lowest and highest value of the tilt joint. (-7 to 7; rad)
    # tilt_limits: [-0.5, 0.5]

    ## Speed limit of each joint. (0.01 to 20; rad/s)
    # max_speed: 1.5

    ## Acceleration limit of each joint. (0.05 to 500; rad/s²)
    # max_acceleration: 20.0

    ## ---- Driver ----

    ## Type of the command message; float64 is one message a joint. (joint_trajectory,
    ## float64_multi_array, joint_state, float64)
    # driver: joint_trajectory

    ## ---- Control ----

    ## Command the head. With false, joints only serve to cancel its motion.
    # drive: true

    ## Frame of look_at and gaze_marker: x ahead, z up, origin at the head.
    # base_frame: base_link

    ## Exists while the head is disabled, so that a restart leaves it so. Set by launch.
    # hold_file: ''

    ## ---- Camera ----

    ## Field of view, used without a valid camera_info. (0.02 to 3; rad)
    # horizontal_fov: 1.05

    ## Turn of the camera about its axis, clockwise from behind; 3.1416 is upside down. (-6.3 to
    ## 6.3; rad)
    # camera_roll: 0.0

    ## First guess of how much older a picture is than its stamp; refined as the head moves. (-0.5
    ## to 0.5; s)
    # picture_delay: 0.0

    ## Format of the file that `calibrate` wrote. (1 to 1000)
    # calibration_version: 1

    ## ---- Transport ----

    ## With compressed, frames are on image_raw/compressed. (raw, compressed)
    # image_transport: raw

    ## ---- Foveation and flow ----

    ## Width of the pyramid level that flow is measured on, for a 4:3 picture; other shapes get the
    ## same area. (64 to 640; px)
    # working_width: 160

    ## σ of the sharp region about the fixation. (0.01 to 10; short sides)
    # fovea_size: 0.5

    ## σ of the blur far from the fixation. (0.1 to 8; working px)
    # peripheral_blur: 0.8

    ## Cancel the camera's own rotation and shake from the pictures.
    # stabilise: true

    ## Cancel changes of exposure, and mains flicker.
    # adapt_to_light: true

    ## Flow is measured against the oldest frame within this time. 0 takes the last frame. (0 to 1;
    ## s)
    # flow_baseline: 0.11

    ## σ₁: variance of the flow within a window. (0 to 10; working px²)
    # flow_model_noise: 0.08

    ## σ₂: variance of the change in brightness. (0.01 to 10000; grey levels²)
    # flow_image_noise: 60.0

    ## σₚ: variance of the prior on the flow. (0.01 to 100; working px²)
    # flow_prior: 2.0

    ## Flow below this is noise; the floor rises by itself in noisy or blurred frames. 0 keeps
    ## everything. (0 to 5; working px)
    # motion_floor: 0.07

    ## ---- Surprise ----

    ## How long each time scale remembers. The paper's 0.11216 s is Itti and Baldi's ζ = 0.7 at 25
    ## frames a second. (0.01 to 3600; s)
    # surprise_memories: [0.5, 3.0, 15.0]

    ## Count every frame as this long, which fixes ζ a frame. 0 uses the stamps. (0 to 10; s)
    # surprise_period: 0.0

    ## Feed each time scale with the belief of the one before it.
    # cascade: false

    ## Only more motion than expected is surprising, not its end.
    # onsets_only: true

    ## Energy at which the response is half its greatest, so that slow movers count too. 0 is
    ## linear. (0 to 100; working px²)
    # motion_saturation: 0.7

    ## Power that the surprise is raised to. (0.1 to 4)
    # surprise_exponent: 0.5

    ## Watching time after which a place that never stops moving is ignored. 0 is never. (0 to 3600;
    ## s)
    # habituation_time: 9.0

    ## Added to the map before points are drawn, so that a faint map is a flat one. (0 to 10)
    # surprise_floor: 0.002

    ## Nₛ: points drawn a frame. (2 to 2000)
    # interest_points: 50

    ## ---- Regime ----

    ## The frame is cut into this many windows each way. (2 to 32)
    # windows_per_side: 4

    ## A frame with Δ above this counts as disordered. (0 to 1)
    # disorder_threshold: 0.66

    ## a₀ = b₀: the Beta prior's count of each kind of frame. (0.001 to 1000000)
    # regime_prior: 0.1

    ## Time in which the counts fade. 0 is never. (0 to 3600; s)
    # regime_memory: 0.45

    ## ---- Gaze shifts ----

    ## α of the Brownian regime. (0.5 to 2)
    # brownian_alpha: 2.0

    ## γ of the Brownian regime. (0.001 to 100; FOA)
    # brownian_scale: 0.3

    ## α of the Lévy regime. (0.5 to 2)
    # levy_alpha: 1.3

    ## γ of the Lévy regime. (0.001 to 100; FOA)
    # levy_scale: 2.0

    ## Draw shifts with no preferred direction, instead of each axis alone.
    # isotropic: true

    ## Shifts drawn to choose from by priority. 1 is a blind walk that follows nothing. (1 to 1024)
    # candidates: 48

    ## Mean time between shifts. 0 shifts on every frame. (0 to 60; s)
    # fixation_time: 0.3

    ## Time on one target after which others get their turn. (0 to 3600; s)
    # dwell_time: 3.0

    ## Time after which a driven head leaves a target that goes nowhere. 0 is never. (0 to 3600; s)
    # boredom_time: 7.0

    ## Time in which inhibition of return fades. (0.01 to 3600; s)
    # inhibition_time: 4.0

    ## Worth of a place long unseen, in units of surprise; a new mover has about 2. (0 to 10)
    # curiosity: 0.05

    ## Height of a face in the priority map, in units of surprise. (0 to 1000)
    # face_priority: 6.0

    ## How long the gaze stays on a `look_at` point once it is there. (0 to 3600; s)
    # directed_time: 3.0

    ## ---- Eye search ----

    ## default, hebbian, or the path of a trained model.
    # eye_model: default
