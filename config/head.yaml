# Copy this file, uncomment what differs for your head, and pass it as params_file.
# The values shown are the default preset's. Any that you uncomment overrides the preset.
# Written by `make parameters`.

# `/**` makes the values apply to every node, in any namespace.
/**:
  ros__parameters:
    ## ---- Run ----

    ## The set of values that other parameters start from. (default, paper, patrol)
    preset: default

    ## Seed of every random draw. (0 to 9007199254740992)
    # seed: 0

    ## Find and follow people, and meet their eyes.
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

    ## ---- Driver and limits ----

    ## Lowest and highest value of the pan joint. (-7 to 7; rad)
    # pan_limits: [-1.0, 1.0]

    ## Lowest and highest value of the tilt joint. (-7 to 7; rad)
    # tilt_limits: [-0.5, 0.5]

    ## Speed limit of each joint. (0.01 to 20; rad/s)
    # max_speed: 1.5

    ## Acceleration limit of each joint. (0.05 to 500; rad/s²)
    # max_acceleration: 20.0

    ## How quickly the acceleration of a joint may change. Raise it for brisker, harsher moves. (0.5
    ## to 10000; rad/s³)
    # max_jerk: 400.0

    ## The pan joint turns without end, and `pan_limits` is ignored.
    # continuous_pan: false

    ## The kind of command that the head takes. (joint_trajectory, float64_multi_array, joint_state,
    ## float64, follow_joint_trajectory, velocity)
    # driver: joint_trajectory

    ## The message of `driver: velocity`. `ptz` is ptz_action_server_msgs/Ptz, for axis_camera.
    ## (float64_multi_array, ptz)
    # velocity_message: float64_multi_array

    ## ---- Control ----

    ## Command the head. With false, joints only serve to cancel its motion.
    # drive: true

    ## The tf frame that the head is mounted on, with x ahead and z up. Without tf, its origin is
    ## taken to be at the camera.
    # base_frame: base_link

    ## Listen to tf, so that points may come in any frame. False saves the CPU that it takes.
    # use_tf: true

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

    ## With any but raw, frames are on image_raw/<transport>. ffmpeg and foxglove carry H.264 or
    ## H.265. (raw, compressed, ffmpeg, foxglove)
    # image_transport: raw

    ## ---- Foveation and flow ----

    ## Width of the pyramid level that motion is measured on, for a 4:3 picture; other shapes get
    ## the same area. Raise it to see still smaller movers, at more CPU time. (64 to 640; px)
    # working_width: 160

    ## Radius of the fovea, the sharp region about the gaze. Raise it to see tiny movers further
    ## from the gaze while the camera turns, at more CPU time. (0.01 to 10; short sides)
    # fovea_size: 0.25

    ## Measure the camera's turn, shake, zoom and travel from the pictures, and cancel them.
    ## Otherwise only the turn that the joints report is cancelled.
    # stabilise: true

    ## Cancel changes of exposure, and mains flicker.
    # adapt_to_light: true

    ## A frame is compared with the oldest one within this time; 0 takes the last frame. Raise it to
    ## see slower movers, at the price of a later response. (0 to 1; s)
    # flow_baseline: 0.11

    ## While the camera rests, a frame that comes sooner than this after the last measured one
    ## repeats its result. Raise it to save CPU time, at the price of a later response. (0 to 1; s)
    # rest_period: 0.07

    ## A shift of an edge by less than about this is noise. The floor rises by itself in noisy or
    ## blurred frames. Raise it to ignore trembling things. (0 to 5; working px)
    # motion_floor: 0.07

    ## Use the paper's motion energy, the squared optical flow of foveated frames. It takes noise,
    ## rain and parallax for motion.
    # plain_flow: false

    ## With `plain_flow`: σ of the blur far from the gaze. Raise it to see less there. (0.1 to 8;
    ## working px)
    # peripheral_blur: 1.5

    ## With `plain_flow`: σ₁, the variance of the flow within a window. Raise it to give strong
    ## edges less weight. (0 to 10; working px²)
    # flow_model_noise: 0.08

    ## With `plain_flow`: σ₂, the variance of the change in brightness. Raise it to ignore fainter
    ## things. (0.01 to 10000; grey levels²)
    # flow_image_noise: 200.0

    ## With `plain_flow`: σₚ, the variance of the prior on the flow. Raise it to believe faster flow
    ## on less evidence. (0.01 to 100; working px²)
    # flow_prior: 2.0

    ## ---- Surprise ----

    ## How long the belief about motion remembers, on each of its time scales. Raise them to keep a
    ## steady motion surprising for longer. The paper's 0.11216 s is Itti and Baldi's ζ = 0.7 at 25
    ## frames a second. (0.01 to 3600; s)
    # surprise_memories: [0.5, 3.0, 15.0]

    ## Count every frame as this long, which fixes ζ for each frame. Raise it to forget sooner. 0
    ## uses the stamps. (0 to 10; s)
    # surprise_period: 0.0

    ## Feed each time scale with the belief of the one before it.
    # cascade: false

    ## Only more motion than expected is surprising, and not its end.
    # onsets_only: true

    ## The motion energy that gives half the greatest response. Raise it to favour fast movers over
    ## slow ones. 0 makes the response linear. (0 to 100; working px²)
    # motion_saturation: 0.7

    ## The power that the surprise is raised to. Raise it to favour the strongest surprise. (0.1 to
    ## 4)
    # surprise_exponent: 0.5

    ## Added to the surprise before interest points are drawn. Raise it to count faint motion as
    ## disorder. (0 to 10)
    # surprise_floor: 0.002

    ## Nₛ: the points drawn from each surprise map. Raise it to steady the measure of disorder. (2
    ## to 2000)
    # interest_points: 50

    ## ---- Regime ----

    ## Disorder is measured over this many windows each way. Raise it to tell closer movers apart.
    ## (2 to 32)
    # windows_per_side: 4

    ## A frame whose disorder Δ is above this counts as disordered. Raise it for fewer Lévy flights.
    ## (0 to 1)
    # disorder_threshold: 0.66

    ## a₀ = b₀: the Beta prior's count of each kind of frame. Raise it for a fairer coin. (0.001 to
    ## 1000000)
    # regime_prior: 0.1

    ## The time in which the counts of frames fade. Raise it to change regime more slowly. 0 never
    ## forgets. (0 to 3600; s)
    # regime_memory: 0.45

    ## ---- Gaze shifts ----

    ## α of the Brownian law. 2 is Gaussian; lower it for more long shifts. (0.5 to 2)
    # brownian_alpha: 2.0

    ## γ of the Brownian law. Raise it for longer shifts about a target. (0 to 100; FOA)
    # brownian_scale: 0.3

    ## α of the Lévy law. Raise it for fewer very long flights. (0.5 to 2)
    # levy_alpha: 1.3

    ## γ of the Lévy law. Raise it for longer flights. (0 to 100; FOA)
    # levy_scale: 4.0

    ## Draw shifts with no preferred direction, instead of each axis alone.
    # isotropic: true

    ## How many shifts are drawn for the map to choose from. Raise it to find the best place more
    ## surely. 1 is a blind walk that follows nothing. (1 to 4096)
    # candidates: 512

    ## The mean time between shifts. Raise it for a steadier gaze. A driven head also waits until it
    ## has seen the place, and a fixation ends early when its target vanishes or something far
    ## stronger appears. 0 shifts on every frame. (0 to 60; s)
    # fixation_time: 0.3

    ## After this long with nothing happening, a driven head rests 13 times as long and turns
    ## gently. Raise it to search briskly for longer. 0 never settles. (0 to 3600; s)
    # settle_time: 15.0

    ## A driven head uses up a target's worth in this much watching, and a gaze without a head in a
    ## tenth of it. Raise it to stay longer with one target before turning to others. (0 to 3600; s)
    # dwell_time: 6.5

    ## The longest that the gaze waits for a mover that has stopped in plain view. Raise it to stay
    ## with someone who pauses. (0.15 to 60; s)
    # patience: 1.0

    ## The time in which a used-up target's worth comes back. Raise it to return later. (0.01 to
    ## 3600; s)
    # inhibition_time: 4.0

    ## A place that is seen to move for this long without a break is ignored. Raise it to stay
    ## interested for longer. 0 is never. (0 to 3600; s)
    # habituation_time: 9.0

    ## A driven head leaves a mover that has gone nowhere for this long, such as a swing. Raise it
    ## to stay for longer. 0 is never. (0 to 3600; s)
    # boredom_time: 8.0

    ## How strongly directions that have not been seen lately attract a driven head, where a new
    ## mover has about 2. Raise it to search more. (0 to 10)
    # curiosity: 0.05

    ## The worth of a person who speaks, where a new mover has about 2. Raise it to favour people
    ## over motion. (0 to 1000)
    # face_priority: 6.0

    ## The classes of `detections` that have a weight of their own.
    # detection_classes: []

    ## The strength of each of `detection_classes`, where a new mover has 1. Raise one to look at
    ## that class more. 0 ignores it. (0 to 1000)
    # detection_weights: []

    ## The strength of every other class. Raise it to favour detections over motion. (0 to 1000)
    # detection_weight: 1.0

    ## Boxes in head-base angles in which motion, people, cues and detections are ignored. Each
    ## takes four numbers: pan from, pan to, tilt from, tilt to. (-7 to 7; rad)
    # ignore_zones: []

    ## How long the gaze stays on a `look_at` point once the head is there. Raise it to stay longer.
    ## (0 to 3600; s)
    # directed_time: 3.0

    ## The pan and tilt that `park` goes to. (-7 to 7; rad)
    # home: [0.0, 0.0]

    ## ---- Eye search ----

    ## `default`, `hebbian`, or the path of a model from `gaze train`.
    # eye_model: default
