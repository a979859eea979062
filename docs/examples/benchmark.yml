# Copy to .github/workflows/benchmark.yml. docs/guides/ci.md says what to set.
name: benchmark

on:
  workflow_dispatch:

permissions:
  contents: read

env:
  # A pip requirement: git+URL@COMMIT, or a path in this repository.
  DIAGBENCH_SOURCE: ${{ vars.DIAGBENCH_SOURCE }}

jobs:
  run:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        model: [openai/MODEL, anthropic/MODEL]
        shard: [1/2, 2/2]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        id: install
        run: |
          pip install "${DIAGBENCH_SOURCE:?set the repository variable DIAGBENCH_SOURCE}"
          echo "key=$(sha256sum <<<"$DIAGBENCH_SOURCE $(diagbench --version)" | cut -c-16)" >>"$GITHUB_OUTPUT"
      - name: Let bubblewrap make the local backend's sandbox
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap apparmor-profiles
          sudo install -m 0644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
          sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
      - uses: actions/cache@v4
        with:
          path: ~/.cache/pytest-diagbench/servers
          key: diagbench-${{ runner.os }}-${{ runner.arch }}-${{ steps.install.outputs.key }}
      - name: Fetch the servers
        run: diagbench cache prefetch --servers-only --backend=local
      # Only errors fail a shard. The pass rate is gated once, on the merged run.
      - name: Run
        env:
          MODEL: ${{ matrix.model }}
          SHARD: ${{ matrix.shard }}
          LEG: ${{ strategy.job-index }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: >
          pytest --diag-agent=react --diag-model="$MODEL" --diag-shard="$SHARD" -n 2 --diag-backend=local
          --diag-fail-under=0 --diag-out="results/runs/$LEG" --junitxml="results/junit/$LEG.xml"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: leg-${{ strategy.job-index }}
          path: results
          overwrite: true

  merge:
    needs: run
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "$DIAGBENCH_SOURCE"
      - uses: actions/download-artifact@v5
        with:
          pattern: leg-*
          merge-multiple: true
          path: results
      - name: Merge
        run: diagbench merge results/runs/* -o results/merged --markdown="$GITHUB_STEP_SUMMARY" --fail-under=0.5
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: benchmark
          path: |
            results/merged
            results/junit
          overwrite: true
