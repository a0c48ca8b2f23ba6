#!/usr/bin/env bash
# Puts in build/portable the libraries that a wheel holds. The modules' libraries come from
# conda-forge, whose builds run on old systems, but are for another compiler on Windows.
set -euo pipefail
cd "$(dirname "$0")/.."

packaging/libraries.sh portable
pango=(pango expat glib pkg-config xorg-xorgproto zlib)
case $OSTYPE in
  linux*)
    packaging/conda-env.sh build/portable/pango "${pango[@]}"
    # ICU would need a newer C++ library than old systems have, and libnetcdf does without it.
    echo 'pinned_packages: ["icu <0.0a0"]' >build/portable/no-icu.yml
    packaging/conda-env.sh build/portable/netcdf libnetcdf --rc-file build/portable/no-icu.yml
    ;;
  darwin*) # In one folder, since delocate refuses two libraries of one name.
    packaging/conda-env.sh build/portable/pango "${pango[@]}" libnetcdf
    ln -sfn pango build/portable/netcdf
    ;;
esac
