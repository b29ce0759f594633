# What foveation_flow worked out about a frame. It travels with every later message.
# Pixels: x right, y down, centres at integers. Positive pan looks left, positive tilt down.

uint8 VERSION=1
uint8 version 1           # of all this package's stream messages; nodes refuse any other

uint64 number             # counts processed frames
uint64 resets             # a change tells every stage to forget what it has learnt
int64 stamp               # ns; the header's stamp, unless that was unusable

uint32 width              # of the input image
uint32 height
float64 fx
float64 fy
float64 cx
float64 cy
float64[] distortion      # OpenCV's coefficients; empty for none
bool fisheye              # the coefficients are those of the equidistant model

float64 pan               # rad; the camera's pose in head-base angles
float64 tilt
float64 roll
bool has_joints
bool clear                # motion could be measured: the frame was aligned with the one before
float64 base_pan          # rad; the base's own turn and shake so far, as the pictures show it
float64 base_tilt
float64 delay             # s by which the picture is older than its stamp
uint32 pan_reversals      # how often each axis was seen to turn against its joint
uint32 tilt_reversals
