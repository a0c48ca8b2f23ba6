#!/usr/bin/env bash
# Installs the system packages that are missing. Without apt it lists them.
#   scripts/setup.sh [test] [python] [lint] [fuzz] [benchmark]    each adds to what a build needs
set -euo pipefail

packages=(g++ cmake ninja-build libboost-dev libcli11-dev libeigen3-dev libfast-float-dev
  libfmt-dev libgeos-dev libhwy-dev libnetcdf-dev libnlopt-dev libshp-dev nlohmann-json3-dev zlib1g-dev)
for_tests=(libgtest-dev librapidcheck-dev libopenmpi-dev openmpi-bin iproute2)
# With no argument: all that a plain `cmake -S . -B build` needs, which builds the tests too,
# and all that `pip install .` needs.
(($# > 0)) || set -- test-libraries python
for use in "$@"; do
  case $use in
    test-libraries) packages+=("${for_tests[@]}") ;;
    test) packages+=("${for_tests[@]}" python3-dev python3-venv chromium fonts-dejavu-core) ;;
    python) packages+=(git python3-dev python3-venv) ;;
    lint) packages+=(clang clang-format clang-tidy libclang-rt-dev shellcheck git) ;;
    benchmark) packages+=(python3-venv time) ;;
    fuzz) packages+=(clang libclang-rt-dev) ;;
    *) echo "usage: $0 [test] [python] [lint] [fuzz] [benchmark]" >&2 && exit 2 ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt. tessom needs its equivalents of: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
