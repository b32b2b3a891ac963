name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - run: scripts/test
        env:
          CHROMIUM: /usr/bin/google-chrome

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/check
        with:
          args: |
            check --workspace
            -D warnings

  # `scripts/test` needs Linux. The Rust tests run on the other systems too.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --component rust-src && rustup default 1.95.0
      - run: cargo test --workspace --locked --no-fail-fast
      - run: cargo test --workspace --locked --test system
