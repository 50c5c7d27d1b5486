name: Release

on:
  push:
    tags: ["v*"]
  # By hand, everything is built and tested, and nothing is published.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(deno run -A main.ts --version)"
      - run: deno task compile
      - name: Pack the npm tarball
        run: |
          deno task bundle
          npm pack --pack-destination dist/release
          cd dist/release
          sha256sum -- *.tgz >> SHA256SUMS
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: dist/release/
          if-no-files-found: error

  smoke-test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, binary: mo-linux-x64 }
          - { os: ubuntu-24.04-arm, binary: mo-linux-arm64 }
          - { os: macos-15-intel, binary: mo-macos-x64 }
          - { os: macos-latest, binary: mo-macos-arm64 }
          - { os: windows-latest, binary: mo-windows-x64.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      MO_TEST_PROGRAM: ${{ github.workspace }}/dist/release/${{ matrix.binary }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: dist/release
      - name: Run it before Deno is on the machine
        run: |
          chmod +x "$MO_TEST_PROGRAM"
          "$MO_TEST_PROGRAM" demo
          "$MO_TEST_PROGRAM" match --text "修个 bug"
          "$MO_TEST_PROGRAM" install --target=both
          "$MO_TEST_PROGRAM" uninstall
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Run the installer's tests on it
        run: |
          deno install
          deno test -A --no-check tests/install/{install,doctor,hook_command,upgrade}_test.ts

  publish:
    if: github.event_name == 'push'
    needs: [test, smoke-test]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
