"""How well a gaze agrees with boxes and with human fixations."""
