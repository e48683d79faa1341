name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  headless:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Mesa, since a Windows runner has only OpenGL 1.1
        if: runner.os == 'Windows'
        uses: ssciwr/setup-mesa-dist-win@v3
      - name: Choose llvmpipe
        if: runner.os == 'Windows'
        shell: bash
        run: echo GALLIUM_DRIVER=llvmpipe >> "$GITHUB_ENV"
      - run: python -m pip install --editable ".[dev]"
      - run: renderer doctor
      # The viewer's tests drive a window through X11.
      - run: python -m pytest --numprocesses auto --ignore tests/viewer
