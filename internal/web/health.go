package web

import (
	"context"
	"slices"
	"sync"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/dialog"
	"outcry/internal/events"
	"outcry/internal/market/feed"
	"outcry/internal/models"
	"outcry/internal/trading/desk"
	"outcry/internal/voice/intent"
	"outcry/internal/watch/fresh"
)

const (
	timingsKept   = 200
	troublesShown = 8
	fillStage     = "fill"
)

var stages = []struct{ key, name, span string }{
	{"hear", "Hearing", "end of speech to transcript"},
	{"answer", "Answering", "transcript or typing to reply"},
	{"speak", "Speaking", "reply to first sound"},
	{fillStage, "Filling", "confirmation to first fill"},
}

// timings is the latest durations of each stage since the start.
type timings struct {
	mu      sync.Mutex
	byStage map[string][]time.Duration
	// confirmed is the last "send it", until its first fill.
	confirmed dialog.Line
}

func (t *timings) take(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case dialog.Timing:
		t.add(event.Stage, event.Took)
	case dialog.Line:
		if event.Source != "" && event.Command.Intent == intent.Confirm {
			t.confirmed = event
		}
	case events.Notice:
		if event.Kind == events.KindFill && event.Trace != "" && event.Trace == t.confirmed.Trace {
			t.add(fillStage, event.At.Sub(t.confirmed.At))
			t.confirmed = dialog.Line{}
		}
	}
}

func (t *timings) add(stage string, length time.Duration) {
	if t.byStage == nil {
		t.byStage = map[string][]time.Duration{}
	}
	kept := t.byStage[stage]
	t.byStage[stage] = append(kept[max(len(kept)+1-timingsKept, 0):], length)
}

type latency struct {
	Name, Span         string
	Count              int
	Last, Median, Slow time.Duration
}

func (t *timings) summary() (rows []latency) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, stage := range stages {
		kept := t.byStage[stage.key]
		row := latency{Name: stage.name, Span: stage.span, Count: len(kept)}
		if sorted := slices.Sorted(slices.Values(kept)); len(sorted) > 0 {
			row.Last, row.Median, row.Slow = kept[len(kept)-1], sorted[len(sorted)/2], sorted[len(sorted)*95/100]
		}
		rows = append(rows, row)
	}
	return rows
}

type healthPage struct {
	Desk         *desk.Snapshot
	State        dialog.State
	Plan         *feed.Plan
	BrokerFault  string
	Journal      bool
	Books        bool
	Started      time.Time
	Models       fresh.Answer[[]llm.Loaded]
	GPU          fresh.Answer[models.GPU]
	Used, Memory int64
	Latencies    []latency
	Troubles     []events.Notice
}

func (s *Server) healthPage(_ context.Context, asked visit) (page, error) {
	shown := healthPage{
		Desk: asked.desk, State: s.Dialog.State(), Plan: s.Plan(), Journal: s.Journal != nil, Books: s.Books != nil, Started: s.started,
		Models: s.sources.models.Peek(only{}), GPU: s.sources.gpu.Peek(only{}), Latencies: s.timings.summary(),
	}
	shown.Used, shown.Memory = int64(shown.GPU.Value.UsedMiB)<<20, int64(shown.GPU.Value.MemoryMiB)<<20
	for _, block := range asked.desk.Blocks {
		if block.Code == "unreconciled" {
			shown.BrokerFault = dialog.Sentence(block.Observed)
		}
	}
	for _, line := range slices.Backward(s.Dialog.Lines()) {
		if notice, _ := line.Data.(events.Notice); (notice.Kind == events.KindHealth || notice.Kind == events.KindAlarm) && len(shown.Troubles) < troublesShown {
			shown.Troubles = append(shown.Troubles, notice)
		}
	}
	return page{"health", shown}, nil
}
