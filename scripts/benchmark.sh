#!/usr/bin/env bash
# Installs the other SOM tools and measures tessom beside them. Prints the tables of
# docs/performance.md, and leaves its chart in build/benchmark. PyTorch takes several GB of disk.
#   scripts/benchmark.sh [--cores N] [--data NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/benchmark-tools.sh r-cran-kohonen time
install=(build/peers/bin/pip install --quiet --disable-pip-version-check)
"${install[@]}" --requirement benchmarks/requirements.txt
# Somoclu leaves out its whole C++ part if it finds a CUDA toolkit that it cannot build with.
CUDAHOME=/nonexistent "${install[@]}" --no-build-isolation --no-cache-dir somoclu
scripts/build.sh release bench_speed

# These would keep the other tools' BLAS from choosing the best kernel for this CPU.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
build/peers/bin/python benchmarks/speed.py --program build/release/benchmarks/bench_speed \
  --output build/benchmark "$@"
