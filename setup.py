"""Installs the part that needs no ROS with pip. colcon builds the whole package with CMake."""

from setuptools import setup

setup()
