#!/usr/bin/env bash
# Sets up, builds, and runs every test: scripts/test.sh [PRESET]
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:-release}
scripts/setup.sh test
scripts/python.sh tests/requirements.txt
# Ubuntu has no Chromium that the tests can use.
if grep -qs '^ID.*ubuntu' /etc/os-release; then build/venv/bin/playwright install --with-deps chromium; fi
scripts/build.sh "$preset"
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)"
export TESSOM=build/$preset/tessom PYTHONPATH=$PWD/build/$preset/python
build/venv/bin/pytest --numprocesses auto tests/cli
[[ $preset != release ]] || build/venv/bin/pytest --numprocesses auto tests/python
