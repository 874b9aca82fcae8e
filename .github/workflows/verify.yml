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
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The tests install MySQL and their tools with it. Chrome and its driver come with the runner.
      - uses: mamba-org/setup-micromamba@v2
      - run: mvn -B verify -Dservers.docker=false -Dservers.mysql=mysql-8.4
      - run: ops/release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: ops/target/searchsync-*.tar.gz
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs
          path: |
            ops/target/service-logs
            sync-service/target/screenshots
