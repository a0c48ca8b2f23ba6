#!/usr/bin/env bash
# Builds the manual as a site in build/site. A broken link or anchor fails it, also in the README.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh python
scripts/python.sh docs/requirements.txt
build/venv/bin/mkdocs build
echo "The manual is $PWD/build/site/index.html"
