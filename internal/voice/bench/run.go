package bench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"outcry/internal/voice"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

// Run is one measurement. A part whose size is zero is left out.
type Run struct {
	Options     voice.Options
	Router      *intent.Router
	StartDaemon func(ctx context.Context, room *voice.Room) (Daemon, error)
	Progress    func(step string)

	// Scored and Timed are the most commands to measure accuracy and latency on.
	Scored, Timed int
	// Noise is a sound file to score in as well.
	Noise string
	// Talk is how much market talk to play.
	Talk time.Duration
	// Tuning takes the part of the corpus that is not held out.
	Tuning bool
}

// Talk is what came of speech that was meant for someone else.
type Talk struct {
	Minutes float64 `json:"minutes"`
	// Staged would have been read back, and Acted would have been obeyed.
	Staged []Miss `json:"staged"`
	Acted  []Miss `json:"acted"`
}

// Measure runs each part in turn.
func (r Run) Measure(ctx context.Context) (Report, error) {
	var report Report
	studio, err := NewStudio(ctx, r.Options.Home.Cache)
	if err != nil {
		return report, err
	}
	defer studio.Close()
	if r.Scored > 0 || r.Talk > 0 {
		if err := r.listen(ctx, studio, &report); err != nil {
			return report, err
		}
	}
	if r.Timed == 0 {
		return report, nil
	}
	r.Progress("timing Outcry")
	turns, err := r.timeOutcry(ctx, studio)
	if err != nil {
		return report, err
	}
	r.Progress("timing the baseline")
	baseline, err := r.timeBaseline(ctx, turns)
	if err != nil {
		return report, err
	}
	report.Outcry, report.Baseline = new(summarise(turns)), new(summarise(baseline))
	if early := slices.DeleteFunc(turns, func(t turn) bool { return !t.early }); len(early) > 0 {
		report.Early = new(summarise(early))
	}
	return report, nil
}

func (r Run) listen(ctx context.Context, studio *Studio, report *Report) (err error) {
	var noise []float32
	if r.Noise != "" {
		// No run gets further into a noise file than this.
		most := audio.Samples(10*time.Minute, Rate)
		err := audio.ReadFile(ctx, r.Noise, Rate, func(second []float32) { noise = append(noise, second[:min(len(second), most-len(noise))]...) })
		if err != nil {
			return err
		}
		if audio.Peak(noise) == 0 {
			return fmt.Errorf("%s is silent", r.Noise)
		}
	}
	options := r.Options
	options.Room = &voice.Room{Rate: Rate}
	listener := Listener{Router: r.Router}
	if listener.Transcriber, err = voice.NewTranscriber(ctx, options); err != nil {
		return err
	}
	defer listener.Close()

	takes := Sample(Takes(!r.Tuning), r.Scored)
	score := func(step string, noise []float32) (*Accuracy, error) {
		r.Progress(step)
		accuracy, err := listener.Score(studio, takes, noise)
		return &accuracy, err
	}
	if len(takes) > 0 {
		report.Clean, err = score("hearing clean speech", nil)
	}
	if err == nil && len(takes) > 0 && noise != nil {
		report.Noisy, err = score("hearing in noise", noise)
	}
	if err == nil && r.Talk > 0 {
		report.Talk, err = r.overhear(listener, studio)
	}
	return err
}

// overhear leaves a full pause after each sentence, which gives each its best chance of passing for a command.
func (r Run) overhear(listener Listener, studio *Studio) (*Talk, error) {
	talk, sentences := &Talk{Staged: []Miss{}, Acted: []Miss{}}, corpus.MarketTalk(r.Talk)
	r.Progress("hearing market talk")
	for n, sentence := range sentences {
		speech, err := studio.Record(sentence, n%heldOutVoice, 1)
		if err != nil {
			return nil, err
		}
		commands, text, err := listener.Commands(speech)
		if err != nil {
			return nil, err
		}
		talk.Minutes += (audio.Length(len(speech), Rate) + trail).Minutes()
		for _, command := range commands {
			switch {
			case command.Addressed || slices.Contains(alwaysHeard, command.Intent):
				talk.Acted = append(talk.Acted, Miss{sentence, text, commands})
			case slices.Contains(staging, command.Intent):
				talk.Staged = append(talk.Staged, Miss{sentence, text, commands})
			}
		}
	}
	return talk, nil
}

var (
	alwaysHeard = []intent.Intent{intent.Confirm, intent.Halt, intent.AutopilotOff}
	staging     = append([]intent.Intent{intent.AutopilotOn}, trades...)
)
