#!/usr/bin/env bash
# Unpacks Debian's libraries for 64-bit Arm, and pyarrow's, in a folder: packaging/arm-root.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."

root=$1
[[ ! -f $root/complete ]] || exit 0
rm -rf "$root" build/apt/arm64/archives/*.deb
mkdir -p "$root"
read -ra libraries < <(scripts/setup.sh --list-libraries)
packaging/apt.sh arm64 install --download-only --yes --no-install-recommends \
  libc6-dev libstdc++6 libgtest-dev librapidcheck-dev "${libraries[@]}"
for package in build/apt/arm64/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
rm build/apt/arm64/archives/*.deb

# QEMU looks here first, so these few fonts would hide the system's.
rm -rf "$root/usr/share/fonts"

# An absolute link would lead out of the folder.
find "$root" -type l -lname '/*' | while read -r link; do
  ln --symbolic --force --no-dereference "$root$(readlink "$link")" "$link"
done
build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile --only-binary :all: \
  --platform manylinux_2_28_aarch64 --target "$root" --requirement modules/requirements.txt
touch "$root/complete"
