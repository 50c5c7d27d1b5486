name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - if: runner.os == 'Linux'
        name: Add the tools that some tests drive, and allow the namespaces that Codex's sandbox needs
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy tmux zsh fish
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: deno task check
      - run: deno task demo
      - run: deno task test
      - run: deno task test:slow
      - run: deno task test:package
      - if: runner.os != 'Windows'
        run: deno task test:hosts
      - if: runner.os == 'Windows'
        run: deno task test:hosts tests/real_hosts/install_test.ts --filter claude
