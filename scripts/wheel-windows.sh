#!/usr/bin/env bash
# Builds a Windows wheel in dist/, for Python 3.12 and later, and runs the main job with it under
# Wine. It needs Debian 12 and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh mingw wine
scripts/python.sh python/requirements.txt
folder=$PWD/build/windows
python=$folder/python
export CMAKE_TOOLCHAIN_FILE=$PWD/packaging/toolchains/windows.cmake
packaging/libraries.sh windows
packaging/conda-env.sh build/pythons/3.12 python=3.12 pip
packaging/conda-env.sh "$python" --platform win-64 python=3.12
pip=(build/pythons/3.12/bin/python -m pip --quiet)

# This system's Python runs the build, with the headers and the library of the one for Windows.
rm -rf "$folder/unrepaired"
"${pip[@]}" wheel --no-deps --wheel-dir "$folder/unrepaired" . \
  -C build-dir="$folder/wheel" -C wheel.tags=cp312-abi3-win_amd64 \
  -C cmake.define.CMAKE_PROJECT_tessom_INCLUDE="$PWD/packaging/static.cmake" \
  -C cmake.define.TESSOM_LIBRARIES="$folder/libraries" -C cmake.define.TESSOM_UNITY_PARTS=ON \
  -C cmake.define.Python_INCLUDE_DIR="$python/include" \
  -C cmake.define.Python_LIBRARY="$python/libs/python312.lib" \
  -C cmake.define.Python_SABI_LIBRARY="$python/libs/python3.lib"
mkdir -p dist
build/venv/bin/python packaging/repair.py "$folder"/unrepaired/*.whl dist

source scripts/wine.sh
wine winecfg -v win10 &>/dev/null
# Python crashes on Wine's WMI, and a debugger would then wait for ever. The C library is conda's.
export WINEDLLOVERRIDES='wbemprox,winedbg.exe=;ucrtbase=n,b'
"${pip[@]}" download --platform win_amd64 --only-binary :all: --dest "$folder/wheels" dist/*win_amd64.whl
rm -rf "$folder/venv"
# Python for Windows takes only pipes and consoles for its streams under Wine.
{
  wine "$python/python.exe" -m venv "$folder/venv"
  wine "$folder/venv/Scripts/python.exe" -m pip install --quiet --no-compile --no-index \
    --find-links "$folder/wheels" tessom
  wine "$folder/venv/Scripts/python.exe" tests/python/installed.py
} < <(true) 2>&1 | cat
echo "The Windows wheel installs and runs under Wine"
