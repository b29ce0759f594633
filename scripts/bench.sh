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

# with_peers VENV BENCHMARK PACKAGE...: peers need a NumPy and an OpenCV of their own.
with_peers() (
  unset PYTHONPATH LD_LIBRARY_PATH
  local python=.venv-$1/bin/python
  [[ -x $python ]] || /usr/bin/python3 -m venv ".venv-$1"
  "$python" -m pip install --quiet "${@:3}" && "$python" -m "benchmarks.$2"
)

run() {
  case $1 in
    eyes | step_speed) with_peers peers "$1" -r <(cat benchmarks/*-requirements.txt) ;;
    # YuNet's file needs a newer OpenCV than MediaPipe allows.
    heads) with_peers yunet heads --editable . ;;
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
