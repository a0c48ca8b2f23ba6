name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run

  # These images are Debian 12, so the wheels run wherever glibc is as new as its own.
  wheel:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ubuntu-latest
    container: python:${{ matrix.python }}-bookworm
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ccache
      CCACHE_BASEDIR: /tmp
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ccache
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # pip cannot clone a shallow checkout.
      - run: git config --global --add safe.directory '*'
      - run: scripts/test-installs.sh
      - run: scripts/test-floors.sh
        if: matrix.python == '3.11'
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.python }}
          path: dist
