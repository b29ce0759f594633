# Someone whom the tracker knows. A person keeps their id until they leave.

uint32 id                 # from 1 up, never used again
float64 x                 # px; the head's centre, outside the image for someone out of view
float64 y
float64 size              # px; the head's width
float64 pan               # rad in head-base angles; positive is left
float64 tilt              # rad; positive is down
bool in_view              # false for someone who is remembered while the camera looks elsewhere
bool has_face             # the eyes are seen, and face holds them
Face face
bool left_eye_hidden      # that eye of face is covered, and its place is a guess
bool right_eye_hidden
float64 face_pan_offset   # rad from the head's centre to the middle of the face
float64 face_tilt_offset
float64 speaking          # from 0 for still lips to 1
float64 moving            # from 0 for a head that never moves, such as a poster's, to 1
float64 age               # s since they arrived
