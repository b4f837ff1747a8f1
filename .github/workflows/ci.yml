name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      # The rig fetches helmfile, Helm, the control plane and code-server with micromamba.
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y xvfb docker-registry
      - run: npm ci
      - name: Types, lint, format and tests, with the in-host suite in desktop VS Code
        run: xvfb-run -a bash .ci/run
        env:
          HELMFILE_TEST_EDITOR: desktop
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: vsix
          path: '*.vsix'
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots
          path: test-output/

  # The job above has the pinned helmfile. These are the oldest, the newest, and two between.
  oracle:
    strategy:
      fail-fast: false
      matrix:
        helmfile: [0.171.0, 1.1.7, 1.4.4, 1.7.4]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - name: Download the released helmfile and check its checksum
        working-directory: ${{ runner.temp }}
        env:
          VERSION: ${{ matrix.helmfile }}
        run: |
          release="https://github.com/helmfile/helmfile/releases/download/v$VERSION"
          archive="helmfile_${VERSION}_linux_amd64.tar.gz"
          checksums="helmfile_${VERSION}_checksums.txt"
          curl --fail --silent --show-error --location --retry 3 --remote-name-all \
            "$release/$archive" "$release/$checksums"
          sha256sum --check --ignore-missing --strict "$checksums"
          tar -xzf "$archive" helmfile
          chmod +x helmfile
      - run: sudo apt-get update && sudo apt-get install -y docker-registry
      - run: npm ci
      - run: npx vitest run --project oracle
        env:
          HELMFILE_TEST_HELMFILE: ${{ runner.temp }}/helmfile

  unit:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npx vitest run --project unit
