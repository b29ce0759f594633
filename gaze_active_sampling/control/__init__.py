"""Safe, smooth commands for a pan-tilt head, and its calibration."""
