# A pair of eye centres in the input image's pixels; z is 0.

geometry_msgs/Point left  # the eye with the smaller x
geometry_msgs/Point right
float64 confidence        # from 0 to 1
float64 lip_motion        # in a stream, the mouth's recent change; compare it between faces
