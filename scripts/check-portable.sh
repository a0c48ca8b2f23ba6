#!/usr/bin/env bash
# Compiles what differs between systems for Windows and macOS, which is quick. scripts/cross-test.sh
# builds and tests the whole.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh lint mingw
scripts/python.sh packaging/requirements.txt
flags=(-std=c++20 -Iinclude -Isrc -Wall -Wextra -Wshadow -Werror)
objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT

for source in src/tessom/core/os/posix_*.cpp; do
  build/venv/bin/python -m ziglang c++ -target aarch64-macos.12.0 "${flags[@]}" -c "$source" -o "$objects/o.o"
done

# The linter sees these files nowhere else.
mingw=x86_64-w64-mingw32
headers=$($mingw-g++-posix -print-file-name=include/c++)
for source in src/tessom/core/os/windows_*.cpp; do
  $mingw-g++-posix "${flags[@]}" -fsyntax-only "$source"
  clang-tidy --quiet "$source" -- --target=$mingw "${flags[@]}" -isystem "$headers" \
    -isystem "$headers/$mingw" 2> >(grep -v 'generated\.$' >&2)
done
