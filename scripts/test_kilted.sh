#!/usr/bin/env bash
# Run the node tests on Kilted's wheels, in a copy of the sources with a venv and a build of its own.
set -eo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
unset PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

copy=.cache/kilted
mkdir -p "$copy"
rm -rf "${copy:?}"/* # the venv and the build are hidden folders, and stay
git ls-files -z --cached --others --exclude-standard |
  tar --null --files-from - --ignore-failed-read --create | tar --extract --directory "$copy"
cd "$copy"
WHEELS=kilted scripts/setup.sh --tests
. scripts/env.sh
pytest test/nodes "$@"
