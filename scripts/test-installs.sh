#!/usr/bin/env bash
# Installs the wheel, the sdist and the last commit, each in a new virtual environment outside the
# checkout, and runs the main job there. Each compiles the library, so it is slow.
#   scripts/test-installs.sh [wheel] [sdist] [git]
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
ways=("$@")
((${#ways[@]} > 0)) || ways=(wheel sdist git)
if [[ ${ways[*]} == git ]]; then scripts/setup.sh python; else scripts/wheel.sh; fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH

# Outside the wheel, only what every Linux has may be loaded.
require_no_system_package() {
  local base='^\s(linux-vdso|lib(c|m|z|dl|rt|resolv|expat|pthread|gcc_s|stdc\+\+)\.so|/.*/ld-linux)'
  local loaded
  loaded=$(ldd "$1"/tessom/*.so "$1"/tessom.scripts/tessom)
  if grep -P '^\t' <<<"$loaded" | grep -Ev "$base" | grep -Fv "=> $1/"; then
    echo "the wheel needs those libraries from the system" >&2 && exit 1
  fi
  grep -qi 'lesser general public' "$1"/tessom-*.dist-info/licenses/libraries/libgeos-c*.txt
}

for way in "${ways[@]}"; do
  case $way in
    wheel) source=$(echo "$checkout"/dist/*.whl) ;;
    sdist) source=$(echo "$checkout"/dist/*.tar.gz) ;;
    git) source=git+file://$checkout ;;
    *) echo "usage: $0 [wheel] [sdist] [git]" >&2 && exit 2 ;;
  esac
  mkdir "$work/$way"
  cd "$work/$way"
  python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-compile "$source"
  cp "$checkout"/examples/{penguins.csv,sightings.csv,new_zealand.wkt} .
  venv/bin/tessom train penguins.csv -o command.som --report command.html >/dev/null 2>&1
  venv/bin/tessom plot profiles command.som -o profiles.pdf 2>/dev/null
  venv/bin/python "$checkout/tests/python/installed.py"
  venv/bin/tessom map python.som penguins.csv -o units.csv 2>/dev/null
  venv/bin/tessom map python.som penguins.parquet -o units.xlsx 2>/dev/null
  [[ $way != wheel ]] || require_no_system_package "$(echo "$PWD"/venv/lib/python*/site-packages)"
  echo "$way: installs and runs"
done
