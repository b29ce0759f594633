#!/usr/bin/env bash
# Run the named benchmarks, or all of them. Call it through `make bench`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

if [[ ! -d ../shared/data ]]; then
  echo 'The benchmarks need the labelled recordings in ../shared/data: see docs/figures.md.' >&2
  exit 1
fi
scripts/apt.sh ffmpeg

# The peers pin their own NumPy and OpenCV, so they get a venv to themselves.
with_peers() (
  unset PYTHONPATH LD_LIBRARY_PATH
  [[ -x .venv-peers/bin/python ]] || /usr/bin/python3 -m venv .venv-peers
  .venv-peers/bin/python -m pip install --quiet -r <(cat benchmarks/*-requirements.txt) &&
    .venv-peers/bin/python "$@"
)

run() {
  case $1 in
    eyes | heads | step_speed) with_peers -m "benchmarks.$1" ;;
    gazebo) prefix=$(scripts/setup_gazebo.sh) && python -m benchmarks.gazebo "$prefix" ;;
    *) python -m "benchmarks.$1" ;;
  esac
}

mapfile -t all < <(grep -l __main__ benchmarks/*.py | grep -v _peers | xargs basename -s .py)
(($#)) || set -- "${all[@]}"
failed=()
for name in "$@"; do
  printf '\n## %s\n' "$name"
  run "$name" || failed+=("$name")
done
if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
