#!/usr/bin/env bash
# Times layers beside kohonen's supersom. Given tables whose last column is a class, it sets
# SOMClassifier beside kohonen's xyf instead.
#   scripts/benchmark-layers.sh [TABLE.csv...]
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

"$root/scripts/benchmark-tools.sh" r-cran-kohonen
(cd "$root" && scripts/python.sh tests/requirements.txt && scripts/build.sh release)
PYTHONPATH=$root/build/release/python "$root/build/venv/bin/python" "$root/benchmarks/layers.py" \
  "$root/build/release/tessom" "$@"
