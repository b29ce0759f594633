# The people in view. One is published for each processed frame while faces is true.

uint32 NOBODY=0

std_msgs/Header header    # the frame's
Person[] people
uint32 attended           # the id of the person being looked at, or NOBODY
