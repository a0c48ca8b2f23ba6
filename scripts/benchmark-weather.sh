#!/usr/bin/env bash
# Times weather types from a generated NetCDF file, beside xarray with MiniSom.
#   scripts/benchmark-weather.sh [DAYS]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/python.sh tests/requirements.txt
scripts/python.sh benchmarks/weather-requirements.txt
scripts/build.sh release
PYTHONPATH=build/release/python build/venv/bin/python benchmarks/weather.py build/release/tessom "$@"
