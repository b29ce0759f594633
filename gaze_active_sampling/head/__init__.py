"""Camera geometry, ego-motion and safe commands for a pan-tilt head."""
