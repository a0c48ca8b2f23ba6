#!/usr/bin/env bash
# Measures KORRESP beside R's SOMbrero, and the memory of KDISJ. Prints the figures of
# docs/categories.md.
#   scripts/benchmark-categories.sh COUNTS.csv SURVEY.csv
set -euo pipefail
counts=$(realpath "${1:?give a table of counts, and a survey}")
survey=$(realpath "${2:?give a survey too}")
cd "$(dirname "$0")/.."

scripts/sombrero.sh
scripts/setup.sh test-libraries benchmark
scripts/python.sh tests/requirements.txt
scripts/build.sh release tessom_cli
build/venv/bin/python benchmarks/categories.py build/release/tessom build/sombrero/bin/Rscript \
  "$counts" "$survey"
