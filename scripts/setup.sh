#!/usr/bin/env bash
# Installs the system packages that are missing, and Apache Arrow. Without apt it lists them.
#   scripts/setup.sh [USE...]    each use, such as test or lint, adds to what a build needs
set -euo pipefail

libraries=(libboost-dev libcli11-dev libeigen3-dev libfast-float-dev libfmt-dev libgeos-dev
  libhwy-dev libnlopt-dev libshp-dev nlohmann-json3-dev zlib1g-dev
  libexpat1-dev libminizip-dev libnetcdf-dev libpango1.0-dev)
[[ ${1:-} != --list-libraries ]] || exec echo "${libraries[@]}"

# The fonts, for PNG and PDF, have nearly every script.
packages=(g++ cmake ninja-build pkg-config python3-venv "${libraries[@]}"
  fonts-dejavu-core fonts-noto-core fonts-wqy-microhei)
for_tests=(libgtest-dev librapidcheck-dev libopenmpi-dev openmpi-bin iproute2)
# Ubuntu's Chromium is a snap, which cannot read the tests' files. scripts/test.sh gets another.
browser=(chromium)
! grep -qs '^ID.*ubuntu' /etc/os-release || browser=()

# With no argument: all that a plain `cmake -S . -B build` needs, which builds the tests too,
# and all that `pip install .` needs.
(($# > 0)) || set -- test-libraries python
for use in "$@"; do
  case $use in
    test-libraries) packages+=("${for_tests[@]}") ;;
    test) packages+=("${for_tests[@]}" "${browser[@]}" python3-dev poppler-utils) ;;
    python) packages+=(git python3-dev) ;;
    lint) packages+=(clang clang-format clang-tidy libclang-rt-dev shellcheck git) ;;
    benchmark) packages+=(time) ;;
    fuzz) packages+=(clang libclang-rt-dev) ;;
    sources) packages+=(dpkg-dev xz-utils) ;;
    wheel) packages+=(ccache git) ;;
    mingw) packages+=(g++-mingw-w64-x86-64-posix) ;;
    wine) packages+=(wine wine64) ;;
    arm) packages+=(g++-aarch64-linux-gnu qemu-user) ;;
    libc++) packages+=(clang-16 libc++-16-dev libc++abi-16-dev) ;;
    *) echo "$0: no use is called $use; the script lists them" >&2 && exit 2 ;;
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
  if ! "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
    echo "If this system lacks one of those, take them from conda: see docs/install.md" >&2 && exit 1
  fi
fi

# Debian 12 lacks Apache Arrow, so the build takes it from its makers' Python package.
cd "$(dirname "$0")/.."
compgen -G 'build/venv/lib/python3*/site-packages/pyarrow' >/dev/null ||
  scripts/python.sh modules/requirements.txt ||
  echo "Without pyarrow, tessom will be built with no Parquet and no Feather" >&2
