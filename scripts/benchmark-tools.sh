#!/usr/bin/env bash
# Installs Debian's packages of these names, and makes the benchmarks' Python environment, build/peers.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh
packages=(dataset-fashion-mnist python3-dev python3-venv r-cran-mlbench "$@")
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi
[[ -x build/peers/bin/pip ]] || python3 -m venv build/peers
