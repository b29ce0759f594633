"""Stamps and clocks are integer nanoseconds."""

SECOND = 1_000_000_000
