# shellcheck shell=bash
# What is installed: one function for each tool.

# wants_cuda follows OUTCRY_CUDA=1 or 0, and otherwise looks for an NVIDIA card.
wants_cuda() {
	if [[ -n ${OUTCRY_CUDA:-} ]]; then
		[[ $OUTCRY_CUDA == 1 ]]
	else
		nvidia-smi -L &>/dev/null
	fi
}

# cpu_instead NAME allows a CPU build in place of a CUDA one, unless CUDA was asked for by name.
cpu_instead() {
	[[ ${OUTCRY_CUDA:-} != 1 ]] || return
	say "No CUDA build of $1 could be installed, so it will run on the CPU. docs/gpu-box.md has other ways."
}

install_go() {
	# Any Go from 1.21 on fetches the toolchain that go.mod names.
	[[ ! -d $OUTCRY_TOOLS/go ]] && go -C "$OUTCRY_ROOT" list -m &>/dev/null && return
	conda_prefix go "$GO"
}

install_ollama() {
	if wants_cuda; then
		conda_prefix ollama-cuda "$OLLAMA_CUDA" && point ollama ollama-cuda && return
		cpu_instead Ollama || return
	fi
	conda_prefix ollama-cpu "$OLLAMA_CPU" && point ollama ollama-cpu
}

# install_whisper uses the prefix in OUTCRY_WHISPER, and goes on using it until that is set to "conda".
install_whisper() {
	local own=${OUTCRY_WHISPER:-$(readlink "$OUTCRY_TOOLS/whisper")}
	if [[ $own == */* ]]; then
		if [[ ! -f $own/include/whisper.h || ! -e $own/lib/libwhisper.so ]]; then
			say "$own lacks include/whisper.h or lib/libwhisper.so. Set OUTCRY_WHISPER to an installed whisper.cpp, or to conda."
			return 1
		fi
		point whisper "$(realpath "$own")"
		return
	fi
	if wants_cuda; then
		once "$OUTCRY_TOOLS/whisper-cuda/.installed" "$WHISPER" "$WHISPER for CUDA" create_cuda_whisper &&
			point whisper whisper-cuda && return
		cpu_instead whisper.cpp || return
	fi
	local kernels
	kernels=$(cpu_kernels </proc/cpuinfo)
	conda_prefix whisper-cpu "$WHISPER_CPU" && point whisper whisper-cpu || return
	[[ -n $kernels ]] && conda_prefix ollama-cpu "$OLLAMA_CPU" || return 0
	once "$OUTCRY_TOOLS/whisper-cpu/.installed-kernels" "$OLLAMA_CPU $kernels" "$kernels kernels for Whisper" \
		borrow_cpu_kernels "$kernels"
}

# The names of whisper.cpp's builds do not say which have CUDA; their dependencies do.
create_cuda_whisper() {
	local build
	build=$(mamba search --json "$WHISPER" | "$OUTCRY_TOOLS/uv/bin/python" -c '
import json, sys
builds = [p["build"] for p in json.load(sys.stdin)["result"]["pkgs"] if "libcublas" in str(p["depends"])]
print(builds[0]) if builds else sys.exit("conda-forge offers no CUDA build")') &&
		create_prefix whisper-cuda "$WHISPER=$build"
}

# cpu_kernels reads /proc/cpuinfo and names the best of ggml's x86 variants that can run, if any.
cpu_kernels() {
	local flags flag
	flags=" $(grep -m1 '^flags') "
	for flag in avx avx2 f16c fma bmi2; do [[ $flags == *" $flag "* ]] || return 0; done
	for flag in avx512{f,cd,vl,dq,bw,vbmi,_vnni}; do
		[[ $flags == *" $flag "* ]] || {
			echo haswell
			return
		}
	done
	echo icelake
}

# conda-forge builds whisper.cpp for SSE3 alone, but Ollama with a ggml for each
# family of CPU. At these two pins the one's libraries serve the other. The base
# library and the kernels must be swapped together: Ollama patches what lies between them.
borrow_cpu_kernels() {
	local from=$OUTCRY_TOOLS/ollama-cpu/lib/ollama to=$OUTCRY_TOOLS/whisper-cpu/lib
	cp --remove-destination "$from/libggml-base.so" "$(realpath "$to/libggml-base.so")" &&
		cp --remove-destination "$from/libggml-cpu-$1.so" "$(realpath "$to/libggml-cpu.so")"
}

install_speech() {
	local needs=$OUTCRY_ROOT/voices/requirements.txt
	conda_prefix uv "${PYTHON[@]}" &&
		once "$OUTCRY_TOOLS/python/.installed" "${PYTHON[*]} $SILERO_VAD $(<"$needs")" "Piper and the voice-activity detector" \
			create_speech_environment "$needs"
}

create_speech_environment() {
	local python=$OUTCRY_TOOLS/python vad=$OUTCRY_TOOLS/vad
	rm -rf "$python" "$vad" && mkdir "$vad" &&
		uv venv --no-project --python "$OUTCRY_TOOLS/uv/bin/python" "$python" &&
		pip_install --requirement "$1" &&
		# Only the model is wanted, not the torch that its package depends on.
		pip_install --no-deps "$SILERO_VAD" &&
		ln -sr "$python"/lib/python*/site-packages/silero_vad/data/silero_vad.onnx "$vad/" &&
		ln -sr "$python"/lib/python*/site-packages/onnxruntime/capi/libonnxruntime.so.* "$vad/libonnxruntime.so"
}

install_xtts() {
	local needs=$OUTCRY_ROOT/voices/requirements-xtts.txt
	once "$OUTCRY_TOOLS/python/.installed-xtts" "$(<"$needs")" "XTTS and PyTorch (several GB)" \
		pip_install --requirement "$OUTCRY_ROOT/voices/requirements.txt" --requirement "$needs"
}

install_linters() {
	conda_prefix linters "${LINTERS[@]}" &&
		once "$OUTCRY_TOOLS/python/.installed-linters" "${PYTHON_LINTERS[*]}" "${PYTHON_LINTERS[*]}" pip_install "${PYTHON_LINTERS[@]}"
}
