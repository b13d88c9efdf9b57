# Red only for a bug that the pull request brings in: its base runs the same traces. It needs no stored files.
#
# To use it in your repository, set TARGET to the package with your adapter or, in a fork of
# Kubernetes, to kube@. or scheduler@. or plugins@. Then install the release of conform that your go.mod
# requires, or any release for a fork: go install github.com/queueconform/queueconform/cmd/conform@VERSION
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
      # What is checked out is the merge of the pull request, whose first parent is the base.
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
