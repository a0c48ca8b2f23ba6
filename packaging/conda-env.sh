#!/usr/bin/env bash
# Makes a conda-forge environment, unless it is there: packaging/conda-env.sh FOLDER PACKAGE...
set -euo pipefail

[[ ! -f $1/complete ]] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "This needs micromamba on the path: see https://mamba.readthedocs.io" >&2 && exit 1
fi
[[ $1 == /* ]] && folder=$1 || folder=$PWD/$1
shift
rm -rf "$folder"
micromamba create --yes --override-channels --channel conda-forge --prefix "$folder" "$@" >/dev/null
touch "$folder/complete"
