# shellcheck shell=bash
# Starts a Wine of the calling script's own, which ends with that script: source scripts/wine.sh
# It is outside the checkout, because it holds a link to /.
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
wineserver --persistent # Otherwise every run would start Wine again.
wine wineboot --init &>/dev/null
