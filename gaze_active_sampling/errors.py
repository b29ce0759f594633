"""The one exception that bad input raises."""


class InputError(ValueError):
    """A file, frame or parameter cannot be used. The message is one line that names the cause."""
