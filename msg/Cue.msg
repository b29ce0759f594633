# A place that is worth a look, such as a sound or the way ahead. It competes with what is seen.

std_msgs/Header header    # any tf frame; a stamp of zero means now
geometry_msgs/Point point
float64 strength 1.0      # something that has just begun to move has 1
float64 duration 2.0      # s
string key                # a cue replaces the last one with the same key, unless that is empty
