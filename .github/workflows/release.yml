# Builds the command and the Python wheel for each platform, tries both, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2022, target: x86_64-pc-windows-msvc }
    env:
      TARGET: ${{ matrix.target }}
      # Spares the Windows runner an assembler for the TLS library.
      AWS_LC_SYS_PREBUILT_NASM: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - name: Install Rust and maturin
        run: |
          rustup toolchain install 1.95 --profile minimal --no-self-update
          rustup default 1.95
          pip install "maturin>=1.9.4,<2"
      - name: Build the command
        run: cargo build --locked --release
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(target/release/webwell --version)" = "webwell ${GITHUB_REF_NAME#v}"
      - name: Try the command and pack it
        run: |
          target/release/webwell demo
          .ci/archive target/release/webwell "$TARGET" dist
      - name: Build the wheel and try it
        run: |
          maturin build --locked --release --out dist
          pip install --no-index --find-links dist webwell
          cd "$RUNNER_TEMP"
          webwell demo
          python "$GITHUB_WORKSPACE/python/tests/installed.py"
      - name: Pack the Python source
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: maturin sdist --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./* ../SHA256SUMS
