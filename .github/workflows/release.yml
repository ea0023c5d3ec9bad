# This workflow has not been run. It has only been checked with actionlint and shellcheck.
#
# A tag such as v0.2.0 builds an archive for each system, drafts a release with them, and publishes the demo site. Run
# by hand, it drafts no release. In the repository's settings, Pages must take its source from GitHub Actions, and the
# github-pages environment must allow these tags.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  # The browser viewer is the same in every archive, so it is built once.
  viewer:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: scripts/build-viewer
      - uses: actions/upload-artifact@v4
        with:
          name: viewer
          path: target/browser/app
          if-no-files-found: error

  archive:
    needs: viewer
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs a glibc as new as the one that it was built with.
          - { name: linux, os: ubuntu-22.04 }
          - { name: macos, os: macos-latest }
          - { name: windows, os: windows-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - name: Keep the scripts' line ends on Windows
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v4
        with:
          name: viewer
          path: ${{ runner.temp }}/viewer
      - run: scripts/package
        env:
          TOUCHLINE_EMBED_VIEWER: ${{ runner.temp }}/viewer
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.name }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: |
          sha256sum touchline-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes touchline-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  site:
    needs: archive
    runs-on: ubuntu-22.04
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archive-linux
      - id: pages
        uses: actions/configure-pages@v5
      - name: Write the site with the archive's own binary
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq libasound2
          tar -xzf touchline-*.tar.gz --strip-components 1
          ./touchline site sim:7 replays/*.ndjson.gz -o site/ --site-url "$SITE_URL/"
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
