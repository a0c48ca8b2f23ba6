#!/usr/bin/env bash
# Runs a job of benchmarks/cytometry.py: scripts/benchmark-cytometry.sh gates FOLDER | speed | many [FILES]
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

"$root/scripts/benchmark-tools.sh" time
(cd "$root" && scripts/python.sh tests/requirements.txt && scripts/build.sh release)
# pyFlowSOM needs NumPy 1, so it has an environment of its own.
peers=$root/build/flowsom
[[ -x $peers/bin/pip ]] || "$root/build/venv/bin/python" -m venv "$peers"
"$peers/bin/pip" install --quiet --only-binary :all: flowio narwhals pandas pillow pyFlowSOM scikit-learn
PYTHONPATH=$root/build/release/python "$peers/bin/python" "$root/benchmarks/cytometry.py" \
  "$root/build/release/tessom" "$@"
