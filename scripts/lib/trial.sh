# shellcheck shell=bash
# What the tests and the benchmarks share.

# prepare_trial installs, builds, and shuts out the user's own settings and keys.
prepare_trial() {
	cd "$OUTCRY_ROOT" || exit
	scripts/setup --test || true
	scripts/build --no-archive --no-setup
	. scripts/lib/env.sh
	unset "${!APCA_@}"
	OUTCRY_HOME=$(mktemp -d)
	# shellcheck disable=SC2064 # A benchmark may change the variable.
	trap "rm -rf '$OUTCRY_HOME'" EXIT
	export OUTCRY_HOME OUTCRY_PROFILE=test OUTCRY_AUDIO=$OUTCRY_ROOT/bin/outcry-audio
	# The Python tests load ONNX Runtime themselves, without the daemon that turns its telemetry off.
	export ORT_DISABLE_TELEMETRY=1

	if bin/outcry models pull --quiet; then
		export OUTCRY_TEST_MODELS=1
	elif [[ -n ${OUTCRY_TEST_MODELS:-} ]]; then
		die "OUTCRY_TEST_MODELS is set, so the models are required"
	else
		say "Whatever needs the real models will be skipped."
	fi
}
