#!/usr/bin/env bash
# Makes dist/ hold the sdist, and the manylinux_2_28 wheels that are built from it: one for Python
# 3.11, and one on the stable ABI for every later version. It needs Debian 12 and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh wheel
scripts/python.sh python/requirements.txt
export PATH=$PWD/build/venv/bin:$PATH
portable=$PWD/build/portable

# This compiler links to glibc 2.28. Its C++ library is newer than those systems', so it is copied in.
case $(uname -m) in
  x86_64) platform=linux-64 ;;
  *) platform=linux-$(uname -m) ;;
esac
packaging/conda-env.sh "$portable/compiler" "gxx_impl_$platform=14" "sysroot_$platform=2.28"
tools=$portable/compiler/bin/$(uname -m)-conda-linux-gnu
export CC=$tools-gcc CXX=$tools-g++ LDFLAGS="-static-libstdc++ -Wl,--exclude-libs,ALL"
packaging/wheel-libraries.sh

# From a copy, or the sdist's builder would walk through all of build/.
work=$portable/work
rm -rf "$work" dist/tessom-*{linux*,.tar.gz}
mkdir -p "$work/checkout"
git ls-files -z | xargs -0 cp --parents --target-directory "$work/checkout"
python -m build --sdist --outdir dist "$work/checkout" >/dev/null
tar --extract --file dist/tessom-*.tar.gz --directory "$work" --strip-components 1

export CMAKE_ARGS=-DCMAKE_PROJECT_tessom_INCLUDE=$PWD/packaging/wheel.cmake
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$PWD/build/ccache
for version in 3.11 3.12; do
  packaging/conda-env.sh "build/pythons/$version" "python=$version" pip
  rm -rf "$work/build"
  "build/pythons/$version/bin/python" -m pip wheel --quiet --no-deps --wheel-dir "$work/build/out" "$work"
  python packaging/repair.py "$work"/build/out/*.whl dist
done
ls dist/tessom-*
