#!/usr/bin/env bash
# Runs apt-get with package lists of its own, which hold the source packages too, so that it needs
# no root and leaves the system as it is: packaging/apt.sh ARCHITECTURE ARGUMENT...
set -euo pipefail

state=$(realpath -m "$(dirname "$0")/../build/apt/$1")
apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State=$state"
  -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state" -o APT::Sandbox::User=root
  -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-)
shift
if [[ ! -f $state/updated ]]; then
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  # shellcheck disable=SC2016 # apt expands them.
  apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u |
    sed 's/.*/deb &\ndeb-src &/' >"$state/sources.list"
  "${apt[@]}" update
  touch "$state/updated"
fi
"${apt[@]}" "$@"
