# The searches fail only for a new bug, because --known-upstream accepts the bugs that the catalogue lists for each release.
name: nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
env:
  SEED: ${{ github.run_id }}
jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [impl, kube@v1.34.4, kube@v1.35.12, kube@v1.36.8, kube@v1.37.2, scheduler@v1.37.2, plugins@v1.37.2, kueue@v0.17.8, kueue-scheduler@v0.17.8, workqueue@v0.37.2, controller-runtime@v0.25.3]
        shard: [0, 1]
    env:
      TARGET: ${{ matrix.target }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go install ./cmd/conform
      - run: conform run "$TARGET" --all-features --known-upstream --seed "$SEED" --shard "$SHARD/2" --time 10m --out out
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.target }}-${{ matrix.shard }}
          path: out

  merge:
    needs: search
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - run: go install ./cmd/conform
      - run: conform merge shards --out out
      - name: Every shard ran
        # A job that dies before conform starts leaves no report, so merge cannot tell that its target is missing.
        if: needs.search.result != 'success'
        run: exit 1
      - run: cat out/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: out

  pre-release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [kube, scheduler, plugins]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go install ./cmd/conform
      - run: .ci/newest "$TARGET" --seed "$SEED" --time 10m --out out
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: pre-release-${{ matrix.target }}
          path: out

  hunt:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [impl, kube@v1.37.2, scheduler@v1.37.2, workqueue@v0.37.2, controller-runtime@v0.25.3]
        mode: [fuzz, race]
    env:
      TARGET: ${{ matrix.target }}
      QUEUECONFORM_CACHE: .cache
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go install ./cmd/conform
      # GitHub cannot overwrite a cache, so each night restores the latest cache and saves a new one.
      - uses: actions/cache/restore@v5
        if: matrix.mode == 'fuzz'
        with:
          path: .cache/fuzz
          key: fuzz-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: fuzz-${{ matrix.target }}-
      - run: conform fuzz "$TARGET" --all-features --known-upstream --time 10m --out out
        if: matrix.mode == 'fuzz'
      - run: conform run "$TARGET" --race --all-features --known-upstream --time 10m --out out
        if: matrix.mode == 'race'
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && matrix.mode == 'fuzz' }}
        with:
          path: .cache/fuzz
          key: fuzz-${{ matrix.target }}-${{ github.run_id }}
      - run: cat out/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.mode }}-${{ matrix.target }}
          path: out

  real-targets:
    runs-on: ubuntu-latest
    # This is longer than go test's -timeout, so that a test that hangs prints its stacks.
    timeout-minutes: 260
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go test -tags real -timeout 4h ./test -run Real

  real-api-server:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: control-plane
          create-args: -c conda-forge etcd kubernetes-server kubernetes-client
      - run: go test -tags real,controlplane -timeout 40m ./test -run 'FakeAPIServer|KueuesOwnManager'
        shell: micromamba-shell {0}

  plugin-mutants:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: .ci/plugins

  thorough:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: .ci/run --thorough
