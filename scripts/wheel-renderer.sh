#!/usr/bin/env bash
# Lets an unpacked wheel write PNG and PDF on a bare system. auditwheel expects GLib and X11's
# libraries of every Linux, but small containers lack them, and fonts too.
#   scripts/wheel-renderer.sh FOLDER
set -euo pipefail

root=$1
base='/lib(c|m|z|dl|pthread|gcc_s|stdc\+\+)\.so'
ldd "$root"/tessom/tessom_renderer-*.so | awk '$2 == "=>" { print $3 }' | grep -Ev "$base" |
  grep -Fv "$root" | xargs --no-run-if-empty cp --dereference --target-directory "$root/tessom.libs"
for library in "$root"/tessom.libs/*; do
  # shellcheck disable=SC2016 # The loader expands it.
  [[ -n $(patchelf --print-rpath "$library") ]] || patchelf --set-rpath '$ORIGIN' "$library"
done
mkdir "$root/tessom/fonts"
cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$root/tessom/fonts"
