# shellcheck shell=bash
# What every script shares. The tools' layout is also known to internal/models.

set -euo pipefail

OUTCRY_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export OUTCRY_ROOT
OUTCRY_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/outcry
export OUTCRY_TOOLS=$OUTCRY_CACHE/tools

say() { printf '%s\n' "$*" >&2; }

die() {
	say "${0##*/}: $*"
	exit 1
}

have() { command -v "$1" >/dev/null; }

# usage prints the comment that opens the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

# pull_models OUTCRY SETUP [KIND...] gets what models it can. The pull offers
# the XTTS licence, and once that is accepted there are packages to install.
pull_models() {
	"$1" models pull --quiet "${@:3}" || true
	if [[ $OUTCRY_CACHE/models/xtts-licence -nt $OUTCRY_TOOLS/setup.log ]]; then
		"$2" || true
	fi
}
