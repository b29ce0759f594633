# What eye_search tells eyeball_controller about one frame.

std_msgs/Header header    # the frame's
Eyes eyes
Person[] people           # everyone who is known, in view or not
