#!/usr/bin/env bash
# Fills build/sources with the libraries that tessom needs, from Debian 12's packages: a folder of
# source code for each that is compiled, and one folder for the headers and the font.
set -euo pipefail
cd "$(dirname "$0")/.."

compiled=(expat fmtlib geos googletest highway nlopt rapidcheck shapelib zlib)
headers=(libboost1.74-dev libcli11-dev libeigen3-dev libfast-float-dev nlohmann-json3-dev
  fonts-dejavu-core)
[[ ! -f build/sources/versions.txt ]] || exit 0
scripts/setup.sh sources
apt=("$PWD/packaging/apt.sh" "$(dpkg --print-architecture)")
rm -rf build/sources
mkdir -p build/sources/downloads
cd build/sources/downloads

"${apt[@]}" source --download-only "${compiled[@]}" glib2.0 >/dev/null
"${apt[@]}" download "${headers[@]}" mingw-w64-common
for name in "${compiled[@]}"; do dpkg-source --no-check --no-copy -q --extract "$name"_*.dsc "../$name"; done
for name in "${headers[@]}"; do dpkg-deb --extract "$name"_*.deb ../headers; done
# Debian 12 has win-iconv, which is in the public domain, only as a part of GLib.
mkdir ../win-iconv
tar --extract --file glib2.0_*.orig.tar.xz --to-stdout --wildcards '*/win_iconv.c' >../win-iconv/win_iconv.c
# The Windows packages hold MinGW's run-time library, and so need its licence.
dpkg-deb --fsys-tarfile mingw-w64-common_*.deb | tar --extract --directory ../headers ./usr/share/doc
cp --recursive --dereference /usr/share/common-licenses .. # The copyright files refer to these.
printf '%s\n' *.dsc *.deb | sed -E 's/^([^_]*)_([^_]*)(_.*\.deb|\.dsc)$/\1 \2/' >../versions.txt
cd ..
rm -r downloads
