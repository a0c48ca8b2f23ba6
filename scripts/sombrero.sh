#!/usr/bin/env bash
# Installs R's SOMbrero in build/sombrero. It is not in Debian, so it comes from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ -x build/sombrero/bin/Rscript ]] && exit
command -v micromamba >/dev/null || { echo "SOMbrero needs micromamba on the path" >&2 && exit 1; }
micromamba create --yes --quiet --prefix "$PWD/build/sombrero" --channel conda-forge r-sombrero
