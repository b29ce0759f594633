"""Boccignone and Ferraro's active sampling of gaze shifts, one module a stage."""
