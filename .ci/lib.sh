# What the scripts of this folder share. They run from the root of the module.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
tools=${QUEUECONFORM_TOOLS:-$(go env GOCACHE)-queueconform-tools}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# tool PACKAGE@VERSION ARGUMENT... runs a pinned Go tool, and installs it first if need be.
tool() {
	local package=${1%@*}
	local dir=$tools/${package##*/}-${1#*@}
	[ -x "$dir/${package##*/}" ] || GOBIN=$dir go install "$1"
	shift
	"$dir/${package##*/}" "$@"
}

# generate TARGET DIR writes an adapter into a module of its own, which uses this checkout.
generate() {
	go run ./cmd/conform init "$1" "$2" >/dev/null
	go -C "$2" mod edit -replace "github.com/queueconform/queueconform=$root"
}

# with_checks DIR FOLDER adds a folder of internal/selfcheck to a generated module. Its new name lets it import internal packages.
with_checks() {
	cp "internal/selfcheck/$2"/*.go "$1"
	go -C "$1" mod edit -module github.com/queueconform/queueconform/checks
}
