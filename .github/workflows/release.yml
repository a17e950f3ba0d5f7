# docs/maintainers/releasing.md describes this. A run by hand builds and tries the packages, and publishes nothing.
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
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      # The tags of the wheels in `packaging/build` name this version.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # Otherwise the program would need Visual C++'s libraries, which not every Windows has.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the crate's version
        if: github.event_name == 'push'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      # The allocator needs a C compiler for musl, and the benchmark needs GNU time.
      - name: Build with a profile of the benchmark
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools time
          rustup component add llvm-tools
          env "CC_${TARGET//-/_}=musl-gcc" packaging/optimize "$TARGET"
      - if: runner.os != 'Linux'
        run: cargo build --locked --profile dist --target "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.target }}
          path: target/${{ matrix.target }}/dist/hostmap${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pip install --constraint .ci/requirements.txt wheel
      - uses: actions/download-artifact@v4
        with: { path: programs }
      - run: for program in programs/*/*; do packaging/build "$program" packages; done
      - run: sha256sum hostmap-* >SHA256SUMS
        working-directory: packages
      - uses: actions/upload-artifact@v4
        with: { name: packages, path: packages }

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - uses: actions/download-artifact@v4
        with: { name: packages, path: packages }
      - name: Run the demo from the wheel
        run: |
          pip install --no-index --only-binary :all: --find-links packages hostmap
          hostmap -C wheel-demo init --demo
          hostmap -C wheel-demo sync --check
          pip uninstall --yes hostmap
      - name: Run the demo from the npm packages
        run: |
          system=$(node --print 'process.platform + "-" + process.arch')
          npm install --global --offline ./packages/hostmap-[0-9]*.tgz ./packages/hostmap-"$system"-*.tgz
          hostmap -C npm-demo init --demo
          hostmap -C npm-demo sync --check

  github:
    needs: try
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: packages }
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes hostmap-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    needs: github
    if: vars.PUBLISH_TO_REGISTRIES == 'true'
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: packages }
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  npm:
    needs: github
    if: vars.PUBLISH_TO_REGISTRIES == 'true'
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v4
        with: { node-version: "24" }
      - uses: actions/download-artifact@v4
        with: { name: packages }
      - name: Publish each system's package, and then the one that depends on them
        run: for package in ./hostmap-[a-z]*.tgz ./hostmap-[0-9]*.tgz; do npm publish --access public "$package"; done
