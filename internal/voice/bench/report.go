package bench

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Report is the figures of the parts that were run.
type Report struct {
	Clean  *Accuracy `json:"clean,omitempty"`
	Noisy  *Accuracy `json:"noisy,omitempty"`
	Talk   *Talk     `json:"talk,omitempty"`
	Outcry *Latency  `json:"outcry,omitempty"`
	// Early is those of Outcry's turns that did not have to wait out the pause.
	Early    *Latency `json:"early,omitempty"`
	Baseline *Latency `json:"baseline,omitempty"`
}

// targets is one line of the figures beside their targets, with each miss marked.
func (r Report) targets() string {
	var figures []string
	note := func(ok bool, format string, args ...any) {
		figure := fmt.Sprintf(format, args...)
		if !ok {
			figure += " MISSED"
		}
		figures = append(figures, figure)
	}
	var both Accuracy
	for _, part := range []struct {
		*Accuracy
		name  string
		least float64
	}{{r.Clean, "clean", 95}, {r.Noisy, "in noise", 90}} {
		if part.Accuracy != nil {
			note(part.percent(part.Right) >= part.least, "%s %.1f%% (at least %.0f%%)", part.name, part.percent(part.Right), part.least)
			both.Commands += part.Commands
			both.DifferentOrders += part.DifferentOrders
			both.WrongConfirms += part.WrongConfirms
		}
	}
	if both.Commands > 0 {
		note(both.percent(both.DifferentOrders) <= 1, "different orders %.1f%% (at most 1%%)", both.percent(both.DifferentOrders))
		note(both.WrongConfirms == 0, "wrong confirms %d (0)", both.WrongConfirms)
	}
	if r.Talk != nil {
		note(len(r.Talk.Staged) <= max(1, int(r.Talk.Minutes/60)) && len(r.Talk.Acted) == 0,
			"%.0f min of talk staged %d (at most 1 an hour) and changed %d (0)", r.Talk.Minutes, len(r.Talk.Staged), len(r.Talk.Acted))
	}
	if r.Outcry != nil {
		p50, p95 := r.Outcry.Total.P50/r.Baseline.Total.P50, r.Outcry.Total.P95/r.Baseline.Total.P95
		note(max(p50, p95) <= 0.5, "latency p50/p95 %s ms, %.2f/%.2f of the baseline's (at most 0.5)", r.Outcry.Total, p50, p95)
		note(r.Outcry.Added.P50 < 150, "added to Whisper %.0f ms (under 150)", r.Outcry.Added.P50)
	}
	return strings.Join(figures, "; ")
}

// String lists the misses and the stages, and ends with the figures beside their targets.
func (r Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) }
	list := func(misses []Miss, format string, args ...any) {
		row(format, args...)
		for _, miss := range misses {
			row("  said %q, heard %q", miss.Spoken, miss.Heard)
		}
	}
	if r.Clean != nil {
		list(r.Clean.Misses, "Clean: %d of %d exactly right", r.Clean.Right, r.Clean.Commands)
	}
	if r.Noisy != nil {
		list(r.Noisy.Misses, "In noise: %d of %d exactly right", r.Noisy.Right, r.Noisy.Commands)
	}
	if r.Talk != nil {
		list(r.Talk.Staged, "Market talk that would be read back: %d", len(r.Talk.Staged))
		list(r.Talk.Acted, "Market talk that would be obeyed: %d", len(r.Talk.Acted))
	}
	if r.Outcry != nil {
		stages := func(name string, l *Latency) {
			row("%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s", name, l.Answered, l.Wait, l.Whisper, l.Search, l.Answer, l.Total, l.Added)
		}
		row("p50/p95 ms\tcommands\twait\tWhisper\tsearch\tanswer\ttotal\tall but Whisper")
		stages("Outcry", r.Outcry)
		if r.Early != nil {
			stages("  within the pause", r.Early)
		}
		stages("baseline", r.Baseline)
	}
	_ = table.Flush()
	return text.String() + r.targets()
}
