#!/usr/bin/env bash
# Sets up, builds, maps the Palmer penguins, and says where the pictures are.
#   scripts/demo.sh [PROGRAM FOLDER]    takes a tessom that is already built
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# == 0)); then
  scripts/setup.sh
  scripts/build.sh release tessom_cli
fi
tessom=${1:-build/release/tessom}
out=${2:-build/demo}
mkdir -p "$out"
$tessom train examples/penguins.csv -o "$out/penguins.som" --report "$out/penguins.html"
$tessom map "$out/penguins.som" examples/penguins.csv -o "$out/units.csv"
$tessom plot umatrix "$out/penguins.som" examples/penguins.csv -o "$out/umatrix.svg"
echo
echo "The command is $PWD/$tessom"
echo "The picture is $PWD/$out/umatrix.svg"
echo "The report is $PWD/$out/penguins.html"
