#!/usr/bin/env bash
# Installs what it needs, builds for another system, and runs the tests that can run on this one.
#   scripts/cross-test.sh windows|arm|macos
set -euo pipefail
cd "$(dirname "$0")/.."

cores=$(getconf _NPROCESSORS_ONLN)
toolchains=$PWD/packaging/toolchains

set_up() {
  scripts/setup.sh test "$@"
  scripts/python.sh tests/requirements.txt
}

# build_libraries NAME [CMAKE_OPTION...] and build NAME [CMAKE_OPTION...] work in build/NAME, with
# the toolchain of that name.
build_libraries() {
  CMAKE_TOOLCHAIN_FILE=$toolchains/$1.cmake packaging/libraries.sh "$1" -DBUILD_TESTING=ON "${@:2}"
}

build() {
  cmake -S . -B "build/$1/tessom" -G Ninja --toolchain "$toolchains/$1.cmake" --log-level=WARNING \
    -DTESSOM_UNITY_PARTS=ON -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON "${@:2}" >/dev/null
  cmake --build "build/$1/tessom" --parallel "$cores"
}

build_static() {
  build_libraries "$@"
  build "$@" -DCMAKE_PROJECT_tessom_INCLUDE="$PWD/packaging/static.cmake" \
    -DTESSOM_LIBRARIES="$PWD/build/$1/libraries"
}

# write_script PATH WORD... makes a program that runs those words with its own arguments.
write_script() {
  mkdir -p "$(dirname "$1")"
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
  chmod +x "$1"
}

# run_tests NAME PROGRAM runs the demo, the library's tests and the command's.
run_tests() {
  scripts/demo.sh "$2" "build/$1/demo"
  ctest --test-dir "build/$1/tessom" --parallel "$cores" --output-on-failure
  TESSOM=$2 build/venv/bin/pytest --numprocesses "$cores" tests/cli
}

test_windows() {
  set_up mingw wine
  build_static windows
  mkdir -p dist
  x86_64-w64-mingw32-strip -o dist/tessom.exe build/windows/tessom/tessom.exe
  python3 packaging/notices.py dist/licences

  source scripts/wine.sh
  # With random addresses, one that Wine needs is now and then taken, and it ends with no word.
  write_script build/windows/run setarch --addr-no-randomize /usr/lib/wine/wine64 "$PWD/dist/tessom.exe"
  export TESSOM_EMULATED=windows TESSOM_MISSING_MODULES="arrow netcdf renderer"
  run_tests windows build/windows/run
}

test_arm() {
  set_up arm
  export QEMU_LD_PREFIX=$PWD/build/arm/root
  packaging/arm-root.sh "$QEMU_LD_PREFIX"
  build arm -DTESSOM_SVE=ON -DTESSOM_PYARROW="$QEMU_LD_PREFIX/pyarrow"

  # The library's tests try each kernel on NEON and SVE. The command's get a processor with NEON alone.
  write_script build/arm/run qemu-aarch64 -cpu neoverse-n1 "$PWD/build/arm/tessom/tessom"
  QEMU_CPU=max,pauth=off,sve256=on TESSOM_EMULATED=arm TESSOM_MISSING_MODULES='' run_tests arm build/arm/run
}

test_macos() {
  set_up libc++
  scripts/python.sh packaging/requirements.txt
  local zig=("$PWD/build/venv/bin/python" -m ziglang)
  for tool in ar ranlib; do write_script "build/macos/zig/$tool" "${zig[@]}" $tool; done
  for tool in cc c++; do
    write_script "build/macos/zig/$tool" "${zig[@]}" $tool -target aarch64-macos.12.0 -fno-sanitize=all -g0
  done
  build_static macos -DCMAKE_BUILD_TYPE=None # Nothing here can run it, so it is not optimised.

  # The libraries with a C interface can be the system's, and Arrow's is for another C++ library.
  LIBRARIES="fmtlib googletest rapidcheck" build_libraries libc++
  build libc++ -DCMAKE_PREFIX_PATH="$PWD/build/libc++/libraries" -DTESSOM_PYARROW=none
  TESSOM_MISSING_MODULES=arrow run_tests libc++ build/libc++/tessom/tessom
}

case ${1:-} in
  windows) test_windows ;;
  arm) test_arm ;;
  macos) test_macos ;;
  *) echo "usage: $0 windows|arm|macos" >&2 && exit 2 ;;
esac
