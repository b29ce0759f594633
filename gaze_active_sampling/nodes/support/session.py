"""The former place of `harness.session`."""

from importlib import import_module

Session = import_module('harness.session').Session
