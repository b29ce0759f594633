# The parameters that were changed on any stage of a head since it was started.

rcl_interfaces/Parameter[] parameters
int64[] versions          # one for each parameter; the higher is the later change
