#!/usr/bin/env bash
# Times every job beside the fastest other tool, and prints the first table of docs/performance.md.
# It downloads the model all-MiniLM-L6-v2 once, to embed real sentences.
#   scripts/benchmark-jobs.sh [--only PATTERN] [--released PROGRAM]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/benchmark-tools.sh wordnet-base
build/peers/bin/pip install --quiet --disable-pip-version-check \
  --requirement benchmarks/jobs-requirements.txt
scripts/setup.sh test-libraries
scripts/python.sh tests/requirements.txt
scripts/build.sh release tessom_cli tessom_python

unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
PYTHONPATH=build/release/python build/peers/bin/python benchmarks/jobs.py "$@"
