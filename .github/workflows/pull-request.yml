# Fails only for a bug that the pull request brings in, because the base commit runs the same traces. It needs no stored files.
#
# To use it in your repository, set TARGET to the package with your test or, in a fork of Kubernetes, to "kube@.", "scheduler@."
# or "plugins@.". Change the install step to "go install github.com/queueconform/queueconform/cmd/conform@VERSION", where VERSION
# is the release that your go.mod requires. For a fork of Kubernetes, any release works.
name: pull-request
on:
  pull_request:
permissions:
  contents: read
env:
  TARGET: ./examples/simple/internal/queue:TestConform
jobs:
  conform:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # GitHub checks out the pull request's merge commit, whose first parent is the base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go install ./cmd/conform
      - run: conform run "$TARGET" --base git:HEAD^1 --time 2m --out out
      - run: cat out/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: conform
          path: out
