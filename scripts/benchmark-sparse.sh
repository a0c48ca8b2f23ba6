#!/usr/bin/env bash
# Times maps of text beside sparse-som and Somoclu, and measures the memory of a million sparse rows.
#   scripts/benchmark-sparse.sh [--texts NAME...] [--tools NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/benchmark-tools.sh fortunes manpages manpages-dev time wordnet-base
pip=(build/peers/bin/pip --quiet --disable-pip-version-check)
"${pip[@]}" install numpy scikit-learn scipy setuptools sparse-som wheel
# Somoclu's Python package has the source of its sparse kernel, but no way to call it.
"${pip[@]}" download --no-deps --no-binary somoclu --no-build-isolation --dest build/somoclu somoclu==1.7.6
tar -xf build/somoclu/somoclu-1.7.6.tar.gz -C build/somoclu --strip-components 2
c++ -O3 -march=native -fopenmp -fPIC -shared -w -I build/somoclu/src -o build/somoclu/sparse.so \
  benchmarks/peers/somoclu_sparse.cpp build/somoclu/src/*.cpp
scripts/setup.sh test-libraries
scripts/python.sh tests/requirements.txt
scripts/build.sh release tessom_cli tessom_python

PYTHONPATH=build/release/python build/peers/bin/python benchmarks/sparse_rows.py "$@"
build/peers/bin/python benchmarks/sparse_rows.py --million build/release/tessom
