#!/usr/bin/env bash
# Run the tests in a venv without ROS, on the newest Python and libraries. Those that need ROS skip.
# WITH names more packages, such as PyTorch for the tests of training. PYTHON names another Python.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
unset PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

python=${PYTHON:-python3.15}
if [[ $(.venv-plain/bin/python --version 2>&1) != "$("$python" --version)" ]]; then
  "$python" -m venv --clear .venv-plain
fi
. .venv-plain/bin/activate
python -m pip install --quiet --upgrade --upgrade-strategy eager --editable . pytest pytest-xdist hypothesis ${WITH:-}
pytest --ignore test/gazebo "$@"
