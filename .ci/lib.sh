# What the scripts in this folder share. They run from the root of the module.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
tools=${QUEUECONFORM_TOOLS:-$(go env GOCACHE)-queueconform-tools}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The compiler, go vet and the linter spend a quarter of their time on garbage collection.
export GOGC=400
# Kubernetes 1.38 needs this Go. The tools are built with it too, because the linter refuses code for a newer Go than its own.
newest_go=go1.27.3
# A contributor's go.work must not change what is checked.
export GOWORK=off
# The linter caches issues with the paths of an earlier run, and then finds no nolint comment beside them.
export GOLANGCI_LINT_CACHE=$scratch/lint

# tool PACKAGE@VERSION ARGUMENT... runs a pinned Go tool, and installs it first if need be.
tool() {
	local package=${1%@*}
	local dir=$tools/${package##*/}-${1#*@}
	[ -x "$dir/${package##*/}" ] || GOWORK=off GOFLAGS= GOTOOLCHAIN=$newest_go GOBIN=$dir go install "$1"
	shift
	"$dir/${package##*/}" "$@"
}

lint() { tool github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0 run --config "$root/.golangci.yml" "$@"; }

# workspace TARGET... makes the go commands that follow see the adapters of those targets.
workspace() {
	export GOWORK=$scratch/go.work
	hack/workspace "$@"
}
