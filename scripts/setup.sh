#!/usr/bin/env bash
# Installs the system packages that are missing, and Apache Arrow. Without apt it lists them.
#   scripts/setup.sh [test] [python] [lint] [fuzz] [benchmark]    each adds to what a build needs
set -euo pipefail

packages=(g++ cmake ninja-build libboost-dev libcli11-dev libeigen3-dev libfast-float-dev
  libfmt-dev libgeos-dev libhwy-dev libnlopt-dev libshp-dev nlohmann-json3-dev zlib1g-dev
  libexpat1-dev libminizip-dev libnetcdf-dev python3-venv)
# For PNG and PDF, with fonts for nearly every script.
packages+=(pkg-config libpango1.0-dev fonts-dejavu-core fonts-noto-core fonts-wqy-microhei)
for_tests=(libgtest-dev librapidcheck-dev libopenmpi-dev openmpi-bin iproute2)
# With no argument: all that a plain `cmake -S . -B build` needs, which builds the tests too,
# and all that `pip install .` needs.
(($# > 0)) || set -- test-libraries python
for use in "$@"; do
  case $use in
    test-libraries) packages+=("${for_tests[@]}") ;;
    test) packages+=("${for_tests[@]}" python3-dev chromium poppler-utils) ;;
    python) packages+=(git python3-dev) ;;
    lint) packages+=(clang clang-format clang-tidy libclang-rt-dev shellcheck git) ;;
    benchmark) packages+=(time) ;;
    fuzz) packages+=(clang libclang-rt-dev) ;;
    *) echo "usage: $0 [test] [python] [lint] [fuzz] [benchmark]" >&2 && exit 2 ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt. tessom needs its equivalents of: ${packages[*]}" >&2
  echo "Parquet and Feather need Apache Arrow too: scripts/python.sh modules/requirements.txt" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
if ((${#missing[@]} > 0)); then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# Debian 12 lacks Apache Arrow, so the build takes it from its makers' Python package.
cd "$(dirname "$0")/.."
compgen -G 'build/venv/lib/python3*/site-packages/pyarrow' >/dev/null ||
  scripts/python.sh modules/requirements.txt ||
  echo "Without pyarrow, tessom will be built with no Parquet and no Feather" >&2
