#!/usr/bin/env bash
# Run the node tests on Kilted's wheels, the newest Python that they are built for, and the newest
# libraries. A copy of the sources holds the venv and the build.
set -eo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
unset PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

copy=.cache/kilted
mkdir -p "$copy"
rm -rf "${copy:?}"/* # the venv and the build are hidden folders, and stay
git ls-files -z --cached --others --exclude-standard |
  tar --null --files-from - --ignore-failed-read --create | tar --extract --directory "$copy"
cd "$copy"
WHEELS=kilted WHEELS_PYTHON=python$(<.python-version) scripts/setup.sh --tests
. scripts/env.sh
pytest test/nodes "$@"
