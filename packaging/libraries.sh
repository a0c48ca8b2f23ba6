#!/usr/bin/env bash
# Builds static copies of the libraries in build/NAME/libraries, with the compiler that
# CMAKE_TOOLCHAIN_FILE or CC and CXX name: packaging/libraries.sh NAME [CMAKE_OPTION...]
# LIBRARIES may name just some of them.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$PWD/build/$1
shift
packaging/sources.sh
cmake -S packaging/libraries -B "$folder/building-libraries" -G Ninja --log-level=WARNING \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$folder/libraries" "$@" >/dev/null
log=$folder/libraries.log
echo "Building the libraries; see $log" >&2
read -ra targets <<<"${LIBRARIES:-install}"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
if ! cmake --build "$folder/building-libraries" --target "${targets[@]}" >"$log" 2>&1; then
  tail -40 "$log" >&2 && exit 1
fi
