name: Release

# A tag such as v0.1.0 drafts a release. A run by hand only builds, and leaves its files as artifacts.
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
    strategy:
      fail-fast: false
      matrix:
        # Each is built on its own kind of machine, so each is also run there.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          # The oldest that the abi3 wheel is for.
          python-version: "3.10"
      - name: Build the command, and check the pinned samples
        # The build goes to command/, since the Linux wheel's container leaves files of another owner in target/.
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            # A program needs the glibc that it was built with, so this is built on an older system than the runner.
            cargo=(docker run --rm --user "$(id -u)" --volume "$PWD:/source" --workdir /source rust:1-bullseye cargo)
          else
            rustup update stable --no-self-update
            cargo=(cargo +stable)
          fi
          "${cargo[@]}" build --locked --release -p fractile-cli --target-dir command
          "${cargo[@]}" test --locked --release -p fractile --test recipes --target-dir command pinned::
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --locked --out dist
      - name: Check that the wheel gives the command's bits
        env:
          FRACTILE: ${{ github.workspace }}/command/release/fractile
        run: |
          python -m pip install dist/*.whl pytest pillow shapely
          python -m pytest -q tests/test_python.py
      - name: Pack the command
        run: |
          name="fractile-$TARGET"
          mkdir "$name"
          cp README.md LICENSE-APACHE LICENSE-MIT "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp command/release/fractile.exe "$name"
            python -m zipfile --create "$name.zip" "$name"
          else
            cp command/release/fractile "$name"
            tar -czf "$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*.whl
            fractile-*.tar.gz
            fractile-*.zip

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid -p fractile | sed 's/.*[#@]//')"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: [build, source]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: artifacts
      - name: Draft the release
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          mkdir files
          find artifacts -type f -exec mv {} files \;
          (cd files && sha256sum -- * > ../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes files/* SHA256SUMS
