# The regime of the next gaze shift, and what it was based on.

std_msgs/Header header    # the frame's
Salience salience
float64 order             # 1 - disorder
float64 disorder          # from 0 (all surprise in one window) to 1 (spread evenly)
float64 levy_probability
string regime             # Gaze.BROWNIAN or Gaze.LEVY
