#!/usr/bin/env bash
# Makes dist/ hold the sdist, and a wheel from it that needs no system package. It is for Debian
# and Ubuntu, whose copyright files become the wheel's licence notices.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh python
scripts/python.sh python/requirements.txt
export PATH=$PWD/build/venv/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python -m build --sdist --outdir "$work" >/dev/null
pip wheel --quiet --no-deps --no-cache-dir --wheel-dir "$work" "$work"/*.tar.gz
auditwheel repair --wheel-dir "$work/repaired" "$work"/*.whl
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl
root=$(echo "$work"/unpacked/*)
scripts/wheel-renderer.sh "$root"
notices=$(echo "$root"/*.dist-info)/licenses/libraries

# Libraries of headers leave no file in the wheel, so they are listed here.
packages=("$(dpkg-query --search /usr/include/boost/version.hpp | cut -d: -f1)"
  libcli11-dev libeigen3-dev libfast-float-dev nlohmann-json3-dev fonts-dejavu-core)
for library in "$root"/tessom.libs/*; do
  name=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././')
  packages+=("$(dpkg-query --search "*/$name" | cut -d: -f1)")
done
mkdir -p "$notices"
for package in "${packages[@]}"; do
  cp "/usr/share/doc/$package/copyright" "$notices/$package.txt"
done
# Those files refer to the full texts of the common licences.
grep -oh '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$notices"/*.txt |
  sed 's/GPL-2\.0$/GPL-2/' | sort -u | xargs cp --target-directory "$notices"
cp "$root"/tessom/arrow-*.txt "$notices"
nanobind=$(python -m nanobind --include_dir)/..
cp "$nanobind"/../nanobind-*.dist-info/licenses/LICENSE "$notices/nanobind.txt"
sed '\|\*/|q' "$nanobind/ext/robin_map/include/tsl/robin_map.h" >"$notices/robin-map.txt"
{
  echo "tessom's wheel holds these libraries, as $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release)"
  echo "builds them. There, 'apt-get source NAME=VERSION' gives each one's source."
  echo
  dpkg-query --show --showformat='${source:Package}=${source:Version}\n' "${packages[@]}" | sort -u
  echo
  echo "It also holds libarrow and libparquet from the pyarrow package, as Apache Arrow builds them."
} >"$notices/SOURCES"

mkdir -p dist
rm -f dist/tessom-*
wheel pack --dest-dir dist "$root"
cp "$work"/*.tar.gz dist
