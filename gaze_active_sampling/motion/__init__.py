"""The first stage: what moves in a picture, apart from the camera's own motion."""
