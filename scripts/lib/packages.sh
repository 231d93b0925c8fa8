# shellcheck shell=bash
# How things are installed. Each function does nothing when its work is done.

SETUP_LOG=$OUTCRY_TOOLS/setup.log

# once STAMP PIN LABEL COMMAND... runs the command unless the stamp file holds
# the pin. The stamp is written last, so an interrupted step is done again.
once() {
	local stamp=$1 pin=$2 label=$3
	shift 3
	[[ -f $stamp && $(<"$stamp") == "$pin" ]] && return
	rm -f "$stamp"
	logged "Installing $label" "$@" && printf '%s' "$pin" >"$stamp"
}

# logged LABEL COMMAND... shows a terminal the command's own progress, and anyone else one line.
logged() {
	say "$1..."
	shift
	if [[ -t 2 ]]; then
		"$@" >&2
	else
		"$@" >>"$SETUP_LOG" 2>&1 || {
			say "  That failed; the details are in $SETUP_LOG."
			return 1
		}
	fi
}

# system_packages NAME... installs the missing ones with apt, through sudo for a user who is not root.
system_packages() {
	local name missing=() as_root=()
	have apt-get || return 0
	for name in "$@"; do
		dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -x installed >/dev/null || missing+=("$name")
	done
	((${#missing[@]})) || return 0
	if [[ $(id -u) != 0 ]]; then
		as_root=(sudo)
		[[ -t 0 ]] || as_root+=(-n)
	fi
	logged "Installing ${missing[*]}" apt_install || {
		say "Some system packages are missing. As root, run: apt-get install ${missing[*]}"
		return 1
	}
}

apt_install() {
	# One unreachable source fails the update, though the others were read.
	"${as_root[@]}" apt-get update || true
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}"
}

# mamba runs the user's micromamba, or else the pinned release, against conda-forge alone.
mamba() {
	local program=$OUTCRY_TOOLS/micromamba
	if have micromamba; then
		program=micromamba
	elif [[ ! -x $program ]]; then
		curl --fail --location --retry 3 --output "$program.part" "$MICROMAMBA_URL" >&2 &&
			sha256sum --check --quiet <<<"$MICROMAMBA_SHA256  $program.part" >&2 &&
			chmod +x "$program.part" && mv "$program.part" "$program" || return
	fi
	MAMBA_ROOT_PREFIX=$OUTCRY_TOOLS/mamba "$program" "$@" --override-channels --channel conda-forge
}

# conda_prefix NAME SPEC... keeps each tool in a prefix of its own, since
# Ollama crashes when it finds whisper.cpp's copy of ggml beside it.
conda_prefix() {
	local name=$1
	shift
	once "$OUTCRY_TOOLS/$name/.installed" "$*" "$*" create_prefix "$name" "$@"
}

create_prefix() {
	local prefix=$OUTCRY_TOOLS/$1
	shift
	rm -rf "$prefix" && mamba create --yes --prefix "$prefix" "$@"
}

uv() { UV_CACHE_DIR=$OUTCRY_TOOLS/uv-cache "$OUTCRY_TOOLS/uv/bin/uv" "$@"; }

pip_install() { uv pip install --python "$OUTCRY_TOOLS/python/bin/python" "$@"; }

# point NAME TARGET makes tools/NAME a link to the build in use.
point() { ln -sfnT "$2" "$OUTCRY_TOOLS/$1"; }

# drop_downloads empties the package caches, which would otherwise keep every version ever pinned.
drop_downloads() { rm -rf "$OUTCRY_TOOLS/mamba" "$OUTCRY_TOOLS/uv-cache"; }
