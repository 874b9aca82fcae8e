name: verify

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {java: 17, docker: false, release: true}
          - {java: 17, docker: true}
          - {java: 25, docker: false}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      # The tests install MySQL and their tools with it. Chrome and its driver come with the runner.
      - uses: mamba-org/setup-micromamba@v2
      - run: mvn -B verify -Dservers.docker=${{ matrix.docker }} -Dservers.mysql=mysql-8.4
      - if: matrix.release
        run: ops/release
      - if: matrix.release
        uses: actions/upload-artifact@v4
        with:
          name: release
          path: ops/target/searchsync-*.tar.gz
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-java-${{ matrix.java }}-docker-${{ matrix.docker }}
          path: |
            ops/target/service-logs
            sync-service/target/screenshots
