# A tag such as v0.2.0 makes a draft release, for a maintainer to try and then publish.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tarball:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: '26'
      - name: The tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Allow the user namespaces that Chromium and bubblewrap sandbox with
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: npm run test:install
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: release-tarball
          path: loopfold-*.tgz

  # Each package is built on its own system and processor, since it holds that machine's Node and SQLite binary.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      LOOPFOLD_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: '26'
      - if: runner.os == 'Linux'
        name: Allow the user namespaces that Chromium and bubblewrap sandbox with
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os != 'Windows'
        run: npm run test:package
      - name: Package, and sign where the secrets are set
        env:
          CSC_LINK: ${{ secrets[format('{0}_CERTIFICATE', runner.os)] }}
          CSC_KEY_PASSWORD: ${{ secrets[format('{0}_CERTIFICATE_PASSWORD', runner.os)] }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          [ -n "$CSC_LINK" ] || unset CSC_LINK CSC_KEY_PASSWORD APPLE_ID APPLE_APP_SPECIFIC_PASSWORD APPLE_TEAM_ID
          npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.os }}
          path: |
            release/loopfold-*
            !release/*.blockmap
          if-no-files-found: error

  draft:
    needs: [tarball, desktop]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
      - run: sha256sum loopfold-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes loopfold-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
