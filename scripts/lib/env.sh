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
