name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Every wheel is built from the same sources of its libraries, which are Debian's.
  sources:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: packaging/sources.sh && tar --create --gzip --dereference --hard-dereference --ignore-failed-read --file sources.tar.gz build/sources
      - uses: actions/upload-artifact@v4
        with:
          name: sources
          path: sources.tar.gz

  wheels:
    needs: sources
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: sources
      - run: tar -xzf sources.tar.gz && rm sources.tar.gz
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os != 'Windows'
        with:
          init-shell: none
          micromamba-binary-path: ${{ github.workspace }}/build/bin/micromamba # Containers get a copy.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install cibuildwheel ninja && cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.runner }}
          path: dist

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows, arm, macos]
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/cross-test.sh ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        if: matrix.system == 'windows'
        with:
          name: tessom.exe
          path: dist
