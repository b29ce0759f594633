"""The `gaze` command, one module a subcommand."""
