package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// fakeMicromamba records its calls, makes each prefix, and fails for a spec that matches REFUSE.
const fakeMicromamba = `echo "$*" >>"$HOME/calls"
[[ -n $REFUSE && $* =~ $REFUSE ]] && exit 1
[[ $1 == search ]] && exec echo '{"result": {"pkgs": [{"build": "plain_2", "depends": ["libgcc"]}, {"build": "card_2", "depends": ["libcublas >=12"]}]}}'
mkdir -p "$4/bin" "$4/lib/ollama" && cd "$4" || exit
for name in base cpu-haswell cpu-icelake; do echo ollama >"lib/ollama/libggml-$name.so"; done
for name in base cpu; do echo whisper >"lib/libggml-$name.so"; done
ln -s "$PYTHON3" bin/python
printf '#!/bin/bash\necho "uv $*" >>"$HOME/calls"; [[ $1 != venv ]] || mkdir "${!#}"\n' >bin/uv && chmod +x bin/uv`

// newMachine has every system package and Go, and no card.
func newMachine(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.standIn("micromamba", fakeMicromamba)
	s.standIn("dpkg-query", "echo installed")
	s.standIn("apt-get", `echo "apt-get $*" >>"$HOME/calls"`)
	s.standIn("nvidia-smi", "exit 9")
	s.standIn("go", "")
	return s
}

func (s *sandbox) withCard() {
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		s.t.Skip("there is no python3 to read micromamba's reply with")
	}
	s.env = append(s.env, "PYTHON3="+string(python))
	s.standIn("nvidia-smi", "echo 'GPU 0: NVIDIA GeForce RTX 3090'")
}

func (s *sandbox) calls() string { return readFile(s.t, filepath.Join(s.home, "calls")) }

func (s *sandbox) linked(name string) string {
	target, err := os.Readlink(s.tool(name))
	require.NoError(s.t, err)
	return target
}

func TestASecondSetUpDoesNothingAndAnUnfinishedStepIsRedone(t *testing.T) {
	s := newMachine(t)
	require.Contains(t, s.mustRun(script(t, "setup")), "Installing ollama=")
	calls := s.calls()
	require.Empty(t, s.mustRun(script(t, "setup")))
	require.Equal(t, calls, s.calls())

	require.NoError(t, os.Remove(s.tool("ollama-cpu/.installed")))
	require.Regexp(t, `^Installing ollama=\S+\n$`, s.mustRun(script(t, "setup")))
}

func TestAPartThatCannotBeHadIsNamedAndTheRestAreInstalled(t *testing.T) {
	s := newMachine(t)
	s.env = append(s.env, "REFUSE=ollama=")
	output, err := s.run(script(t, "setup"))
	require.Error(t, err)
	require.Equal(t, 1, strings.Count(output, "is missing"), output)
	require.Contains(t, output, "Ollama is missing")
	require.Equal(t, "whisper\n", readFile(t, s.tool("whisper/lib/libggml-base.so")))
}

func TestAnOrdinaryUserGoesThroughSudoOrIsToldWhatToRun(t *testing.T) {
	s := newMachine(t)
	s.standIn("id", "echo 1000")
	s.standIn("dpkg-query", `[[ $* == *portaudio19-dev ]] && echo not-installed || echo installed`)
	s.standIn("sudo", `echo "sudo $1" >>"$HOME/calls"; shift; exec "$@"`)
	s.mustRun(script(t, "setup"))
	require.Regexp(t, `sudo -n\napt-get install -y .* portaudio19-dev\n`, s.calls())

	s.standIn("sudo", "exit 1")
	output, err := s.run(script(t, "setup"))
	require.Error(t, err)
	require.Contains(t, output, "As root, run: apt-get install portaudio19-dev\n")
}

func TestACardGetsTheCUDABuilds(t *testing.T) {
	s := newMachine(t)
	s.withCard()
	s.mustRun(script(t, "setup"))
	require.Equal(t, "whisper-cuda", s.linked("whisper"))
	require.Equal(t, "ollama-cuda", s.linked("ollama"))
	require.Contains(t, s.calls(), "=card_2 ")
}

func TestWithoutCUDABuildsTheCPUServesUnlessCUDAWasDemanded(t *testing.T) {
	s := newMachine(t)
	s.withCard()
	s.env = append(s.env, "REFUSE=-cuda")
	require.Contains(t, s.mustRun(script(t, "setup")), "No CUDA build of whisper.cpp could be installed, so it will run on the CPU.")
	require.Equal(t, "whisper-cpu", s.linked("whisper"))

	s.env = append(s.env, "OUTCRY_CUDA=1")
	_, err := s.run(script(t, "setup"))
	require.Error(t, err)
}

func TestTheUsersOwnWhisperIsCheckedAndRemembered(t *testing.T) {
	s, own := newMachine(t), t.TempDir()
	output, err := s.run("env", "OUTCRY_WHISPER="+own, script(t, "setup"))
	require.Error(t, err)
	require.Contains(t, output, "lacks include/whisper.h")

	writeFile(t, filepath.Join(own, "include", "whisper.h"), "")
	writeFile(t, filepath.Join(own, "lib", "libwhisper.so"), "")
	s.mustRun("env", "OUTCRY_WHISPER="+own, script(t, "setup"))
	s.mustRun(script(t, "setup"))
	require.Equal(t, own, s.linked("whisper"))

	s.mustRun("env", "OUTCRY_WHISPER=conda", script(t, "setup"))
	require.Equal(t, "whisper-cpu", s.linked("whisper"))
}

func TestXTTSPackagesWaitForTheLicence(t *testing.T) {
	s := newMachine(t)
	answer := filepath.Join(s.cache, "outcry", "models", "xtts-licence")
	writeFile(t, answer, "declined\n")
	s.mustRun(script(t, "setup"))
	require.NotContains(t, s.calls(), "requirements-xtts.txt")

	writeFile(t, answer, "accepted\n")
	s.mustRun(script(t, "setup"))
	require.Contains(t, s.calls(), "requirements-xtts.txt")
	require.FileExists(t, s.tool("python/.installed-xtts"))
}

func TestOnlyKernelsThatTheCPUCanRunAreChosen(t *testing.T) {
	const haswell = "sse4_2 avx avx2 f16c fma bmi2"
	for flags, wanted := range map[string]string{
		"sse4_2 avx f16c": "",
		haswell:           "haswell",
		haswell + " avx512f avx512cd avx512vl avx512dq avx512bw avx512_vnni":            "haswell",
		haswell + " avx512f avx512cd avx512vl avx512dq avx512bw avx512vbmi avx512_vnni": "icelake",
	} {
		chosen := newSandbox(t).mustRun("bash", "-c", `. "$0"; cpu_kernels <<<"$1"`, script(t, "lib/tools.sh"), "flags\t: fpu "+flags)
		require.Equal(t, wanted, strings.TrimSpace(chosen), flags)
	}
}

func TestTheContainerPullsOnlyWhatARunNeeds(t *testing.T) {
	s, tools := newSandbox(t), t.TempDir()
	s.env = append(s.env, "OUTCRY_IMAGE_TOOLS="+tools)
	s.standIn("outcry", `echo "$*"; [[ $1 != models ]]`)
	start := script(t, "release/container-start")
	require.Equal(t, "models pull --quiet speech\nmodels pull --quiet language\nrun\n", s.mustRun(start, "run"))
	require.Equal(t, "models pull --quiet language\nrun --no-audio\n", s.mustRun(start, "run", "--no-audio"))
	require.Equal(t, "doctor\n", s.mustRun(start, "doctor"))
	require.Equal(t, tools, s.linked(""))
}
