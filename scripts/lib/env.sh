# shellcheck shell=bash
# Source this file to build, test or lint with the audio tag:
#   . scripts/lib/env.sh && go test -tags audio ./internal/voice/...

OUTCRY_TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/outcry/tools

# The compiler's own variables are used instead of CGO_CFLAGS and CGO_LDFLAGS,
# which would make Go compile SQLite and the runtime a second time.
export C_INCLUDE_PATH=$OUTCRY_TOOLS/whisper/include${C_INCLUDE_PATH:+:$C_INCLUDE_PATH}
export LIBRARY_PATH=$OUTCRY_TOOLS/whisper/lib${LIBRARY_PATH:+:$LIBRARY_PATH}
export LD_RUN_PATH=$OUTCRY_TOOLS/whisper/lib

export PATH=$OUTCRY_TOOLS/linters/bin:$PATH
if [[ -x $OUTCRY_TOOLS/go/bin/go ]]; then
	export PATH=$OUTCRY_TOOLS/go/bin:$PATH CC=${CC:-gcc} CXX=${CXX:-g++} CGO_ENABLED=1 GOTOOLCHAIN=auto
fi

# The old kind of run path also finds the libraries that libwhisper itself
# needs, and the CUDA build needs a driver that may not be there until it runs.
OUTCRY_LINKER_FLAGS=-extldflags=-Wl,--disable-new-dtags,--allow-shlib-undefined
GOFLAGS="-ldflags=$OUTCRY_LINKER_FLAGS $(go env GOFLAGS 2>/dev/null || true)"
export GOFLAGS
