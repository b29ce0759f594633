"""Cameras, lenses, joints and directions."""
