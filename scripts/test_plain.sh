#!/usr/bin/env bash
# Run the tests in a venv without ROS, on the newest NumPy and OpenCV. Those that need ROS skip.
# WITH names more packages, such as PyTorch for the tests of training.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
unset PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

scripts/apt.sh python3-venv
[[ -x .venv-plain/bin/python ]] || /usr/bin/python3 -m venv .venv-plain
. .venv-plain/bin/activate
python -m pip install --quiet --upgrade --upgrade-strategy eager --editable . pytest pytest-xdist hypothesis ${WITH:-}
pytest --ignore test/gazebo "$@"
