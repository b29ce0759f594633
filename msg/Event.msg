# Something that a behaviour tree may want to react to.

string PERSON_ARRIVED=person_arrived
string PERSON_LEFT=person_left
string TARGET_FOUND=target_found
string TARGET_LOST=target_lost
string GOAL_ABORTED=goal_aborted

std_msgs/Header header    # the frame's
string kind               # one of the above
float64 pan               # rad in head-base angles; where it happened
float64 tilt
uint32 person             # the id where a person is meant, else 0
string reason             # why a point_head goal was aborted
