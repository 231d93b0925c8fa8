package doctor

import (
	"fmt"
	"strings"

	"outcry/internal/advisor/llm"
	"outcry/internal/models"
	"outcry/internal/models/serving"
	"outcry/internal/voice"
	"outcry/internal/voice/audio"
)

const fixOllama = "Start your Ollama, or clear models.ollama in config.yaml and OLLAMA_HOST so that Outcry starts its own. " + models.RunSetup

func (e *exam) checkProfile() {
	kit, err := models.Open(e.home, e.settings)
	if e.failedOn(err, fixLine) {
		return
	}
	card := models.FindGPU()
	switch {
	case kit.Name != "gpu":
		e.pass("%s (%s); %s", kit.Name, kit.Summary, card)
	case !card.FitsProfile():
		e.fail("the gpu profile needs a 24 GB card; "+card.String(), "Check that `nvidia-smi` lists the card, or set models.profile to cpu.")
	case !kit.WhisperHasCUDA():
		e.fail("whisper.cpp was not built for the card, so each turn will take many seconds", models.RunSetup+" docs/gpu-box.md has other ways.")
	default:
		e.pass("gpu; %s", card)
	}
	for _, path := range kit.DamagedFiles() {
		e.fail(path+" does not match its checksum", "Delete it. "+models.RunPull)
	}
	if kit.XTTS != "" && kit.XTTSModel() == "" {
		e.warn("XTTS is not installed, so Piper speaks", "If you accept its licence, run `outcry models pull --accept-xtts-licence`. Then: "+models.RunSetup)
	}
}

func (e *exam) warnOf(gaps []models.Gap) bool {
	for _, gap := range gaps {
		e.warn(gap.What+" is missing", gap.Fix)
	}
	return len(gaps) > 0
}

func (e *exam) checkVoice() {
	kit, err := models.Open(e.home, e.settings)
	if e.failedOn(err, fixLine) || e.warnOf(kit.Gaps()) {
		return
	}
	if _, err := audio.Program(); err != nil {
		e.warn(err.Error(), "Until then, type your turns.")
		return
	}
	for _, found := range voice.Check(e.ctx, voice.Options{Home: e.home, Settings: e.settings}) {
		switch detail := found.Part + ": " + found.Detail; {
		case found.OK:
			e.pass("%s", detail)
		case !strings.Contains(found.Part, "microphone"):
			e.fail(detail, models.RunSetup+" If it still fails, delete "+e.home.Cache+" and set up again.")
		case e.daemonRuns():
			e.warn(detail, "The running daemon may hold the device; stop it and try again.")
		default:
			e.warn(detail, "`outcry devices` lists what is plugged in, and `outcry init` chooses. Until then, type your turns.")
		}
	}
}

func (e *exam) checkAdvice() {
	server, err := serving.Start(e.ctx, e.home, e.settings)
	if err != nil {
		e.warn(err.Error(), "Until then, commands work and there is no advice.")
		return
	}
	defer server.Stop()
	client, err := llm.New(server.Config())
	if e.failedOn(err, "Correct the models section of config.yaml.") {
		return
	}
	gaps, err := server.Gaps(e.ctx)
	if e.failedOn(err, fixOllama) || e.warnOf(gaps) {
		return
	}
	if e.failedOn(client.Warm(e.ctx), "Free some memory, or name a smaller model in config.yaml. Outcry's own Ollama writes to logs/ollama.log.") {
		return
	}
	loaded, err := client.Loaded(e.ctx)
	if !e.failedOn(err, fixOllama) {
		e.judgeLoaded(server.Kit, loaded)
	}
}

// judgeLoaded finds a model that was pushed out by the next one, or that spilled from the card.
func (e *exam) judgeLoaded(kit *models.Kit, loaded []llm.Loaded) {
	const fix = "Close whatever else uses the memory, or name a smaller smart model in config.yaml."
	held := 0
	for _, model := range loaded {
		if model.Role == "" {
			continue
		}
		held++
		if kit.Name == "gpu" && model.GPUBytes < model.Bytes {
			e.fail(fmt.Sprintf("only %d%% of %s is on the card", 100*model.GPUBytes/model.Bytes, model.Name), fix)
		} else {
			e.pass("%s answers, and takes %.1f GiB", model.Name, float64(model.Bytes)/(1<<30))
		}
	}
	if wanted := len(map[string]bool{kit.Fast.Model: true, kit.Smart.Model: true, kit.Embed.Model: true}); held < wanted {
		e.warn(fmt.Sprintf("only %d of the %d models stay loaded together, so answers will wait for loading", held, wanted), fix)
	}
}
