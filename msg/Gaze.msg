# Where to look. One is published for each processed frame.

string BROWNIAN=brownian
string LEVY=levy

string EXPLORING=exploring
string FIXATING=fixating
string PURSUING=pursuing
string EYE_CONTACT=eye_contact
string DIRECTED=directed
string HOLDING=holding

std_msgs/Header header    # the frame's
float64 x                 # px; the nearest pixel when the gaze is beyond the view
float64 y
float64 pan               # rad in head-base angles; positive looks left
float64 tilt              # rad; positive looks down
string regime             # BROWNIAN or LEVY
string mode               # EXPLORING to HOLDING
float64 disorder
bool shifted              # a shift was made on this frame, as against fixating or pursuing
bool commanded            # a command went to the head for this frame
FrameInfo info
