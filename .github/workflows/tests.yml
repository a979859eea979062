name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", target: test-minimums }
          - { python: "3.11", target: test test-all controls }
          - { python: "3.13", target: test test-all }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      # Ubuntu's AppArmor profile covers only its own bubblewrap. The tests also run conda-forge's, and nest it.
      - name: Allow user namespaces, which the local backend's sandbox needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/cache@v4
        with:
          path: ~/.cache/pytest-diagbench/servers
          key: servers-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('pytest_diagbench/engines/*/engine.py', 'pytest_diagbench/backends/**/*.py') }}
      - run: make ${{ matrix.target }}
