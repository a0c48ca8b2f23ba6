#!/usr/bin/env bash
# Measures a map of dissimilarities beside R's SOMbrero, and its memory for ROWS rows (20,000). That
# needs 10 bytes in $TMPDIR for each of the matrix's cells, and 8 more while the CSV file is read.
#   scripts/benchmark-dissimilarities.sh [ROWS]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/sombrero.sh
scripts/setup.sh test-libraries benchmark
scripts/python.sh tests/requirements.txt
scripts/build.sh release tessom_cli tessom_python

export PYTHONPATH=build/release/python
measure=(build/venv/bin/python benchmarks/dissimilarities.py build/release/tessom)
"${measure[@]}" speed build/sombrero/bin/Rscript
"${measure[@]}" memory "${1:-20000}"
