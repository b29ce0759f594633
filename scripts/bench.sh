#!/usr/bin/env bash
# Run the named benchmarks, or all of them. Call it through `make bench`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

if [[ ! -d ../shared/data ]]; then
  echo 'The benchmarks need the labelled recordings in ../shared/data: see docs/figures.md.' >&2
  exit 1
fi
scripts/apt.sh ffmpeg git

# MediaPipe pins its own NumPy and OpenCV, so the eye search's peers get a venv to themselves.
with_eye_peers() (
  unset PYTHONPATH LD_LIBRARY_PATH
  [[ -x .venv-peers/bin/python ]] || /usr/bin/python3 -m venv .venv-peers
  .venv-peers/bin/python -m pip install --quiet -r benchmarks/eye-requirements.txt &&
    .venv-peers/bin/python "$@"
)

mapfile -t all < <(grep -l __main__ benchmarks/*.py | grep -v _peers | xargs basename -s .py)
(($#)) || set -- "${all[@]}"
failed=()
for name in "$@"; do
  printf '\n## %s\n' "$name"
  python=python
  [[ $name == eyes || $name == heads ]] && python=with_eye_peers
  "$python" -m "benchmarks.$name" || failed+=("$name")
done
if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
