name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  debian:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # Chromium needs the shared memory, and gdb the right to trace.
      options: --init --shm-size 1g --cap-add SYS_PTRACE
    timeout-minutes: 180
    steps:
      # Without git, the checkout would be an archive with no history for the linters.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Build and test
        env:
          CI_BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
      - run: scripts/package
      - name: Install the package and run the example
        run: |
          apt-get install -y ./build/packages/weft_*.deb
          weft run -- /usr/bin/python3 /usr/share/doc/weft/examples/blur.py
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: build/packages/*
          if-no-files-found: error

  conda:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/package --conda
      - uses: actions/upload-artifact@v4
        with:
          name: conda
          path: build/conda/linux-64/weft-*.conda
          if-no-files-found: error

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag weft .
      - run: docker run --rm weft weft bench --filter '^reduction$' --size small --executors loop

  release:
    if: github.ref_type == 'tag'
    needs: [debian, conda, docker]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - name: Attach the packages to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v title="## ${GITHUB_REF_NAME#v}" '/^## / { wanted = $0 == title; next } wanted' CHANGELOG.md >notes.md
          test -s notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md packages/*
