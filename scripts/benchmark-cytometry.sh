#!/usr/bin/env bash
# Runs a job of benchmarks/cytometry.py: scripts/benchmark-cytometry.sh gates FOLDER | speed | many [FILES]
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

"$root/scripts/benchmark-tools.sh" time
(cd "$root" && scripts/python.sh tests/requirements.txt && scripts/build.sh release)
python=$root/build/venv/bin/python
# pyFlowSOM needs NumPy 1, so it has an environment of its own.
if [[ ${1:-} == speed ]]; then
  peers=$root/build/flowsom
  [[ -x $peers/bin/pip ]] || "$python" -m venv "$peers"
  "$peers/bin/pip" install --quiet --only-binary :all: flowio narwhals pandas pillow pyFlowSOM \
    scikit-learn
  python=$peers/bin/python
fi
PYTHONPATH=$root/build/release/python "$python" "$root/benchmarks/cytometry.py" \
  "$root/build/release/tessom" "$@"
