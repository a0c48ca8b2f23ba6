#!/usr/bin/env bash
# Installs tessom in each way, on the oldest and the newest Python, and runs the main job outside
# the checkout. It compiles the library three times, so it is slow. It needs micromamba.
#   scripts/test-installs.sh [wheel] [sdist] [git] [conda]
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
ways=("$@")
((${#ways[@]} > 0)) || ways=(wheel sdist git conda)
scripts/setup.sh python wheel
[[ ! ${ways[*]} =~ wheel|sdist ]] || scripts/wheel.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$PWD/build/ccache CCACHE_BASEDIR=$work
export TMPDIR=$work PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# Outside the wheel, only what every Linux has may be loaded.
require_no_system_package() {
  local base='^\s(linux-vdso|lib(c|m|dl|rt|resolv|util|pthread|gcc_s|stdc\+\+)\.so|/.*/ld-linux)'
  local loaded
  loaded=$(ldd "$1"/lib/python3.*/site-packages/tessom/*.so "$1/bin/tessom")
  if grep -P '^\t' <<<"$loaded" | grep -Ev "$base" | grep -Fv "=> $1/"; then
    echo "the wheel needs those libraries from the system" >&2 && exit 1
  fi
  grep -qi 'lesser general public' "$1"/lib/python3.*/site-packages/tessom-*/licenses/libraries/geos.txt
}

# install WAY PYTHON_VERSION makes ./env.
install() {
  if [[ $1 == conda ]]; then
    micromamba create --yes --prefix "$PWD/env" --file "$checkout/environment.yml" "python=$2" >/dev/null
    git clone --quiet "$checkout" source
    micromamba run --prefix "$PWD/env" pip install ./source
    return
  fi
  "$checkout/packaging/conda-env.sh" "$checkout/build/pythons/$2" "python=$2" pip
  "$checkout/build/pythons/$2/bin/python" -m venv env
  case $1 in
    wheel) env/bin/pip install --only-binary :all: --find-links "$checkout/dist" tessom ;;
    sdist) env/bin/pip install --no-cache-dir "$checkout"/dist/*.tar.gz ;;
    git) env/bin/pip install --no-cache-dir "git+file://$checkout" ;;
    *) echo "usage: $0 [wheel] [sdist] [git] [conda]" >&2 && exit 2 ;;
  esac
}

for way in "${ways[@]}"; do
  newest=3.15
  [[ $way != conda ]] || newest=3.14 # The newest for which SciPy could be had from conda-forge.
  for version in 3.11 $newest; do
    cd "$work" && rm -rf trial && mkdir trial && cd trial
    install "$way" "$version"
    env/bin/python "$checkout/tests/python/installed.py"
    [[ $way != wheel ]] || require_no_system_package "$PWD/env"
    echo "$way, Python $version: installs and runs"
  done
done
