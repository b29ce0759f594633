"""`python -m gaze_active_sampling.cli` is the `gaze` command."""

import sys

from .main import main

sys.exit(main())
