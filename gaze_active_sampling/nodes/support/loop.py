"""The former name of `spinning`."""

from .spinning import spin, stop, stopped

__all__ = ['spin', 'stop', 'stopped']
