package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"outcry/internal/dive"
)

// Report is the result of an eval.
type Report struct {
	Cases  []Graded `json:"cases"`
	Passed int      `json:"passed"`
	Failed int      `json:"failed"`
	// Mix counts the verdicts of all runs, which shows a committee that always trades or never does.
	Mix map[string]int `json:"verdict_mix"`
	// Models names those that were asked.
	Models []string `json:"models,omitempty"`
}

// Evaluate plays each case so many times, and tells progress of each as it is graded.
func Evaluate(ctx context.Context, cases []Case, times int, build Builder, progress func(Graded)) (Report, error) {
	report := Report{Mix: map[string]int{}}
	for _, c := range cases {
		runs := make([]Run, times)
		for i := range runs {
			var err error
			if runs[i], err = c.play(ctx, build); err != nil {
				return report, fmt.Errorf("the case %s could not be run: %w", c.Name, err)
			}
			if runs[i].Verdict != "" {
				report.Mix[runs[i].Verdict]++
			}
		}
		graded := grade(c, runs)
		if report.Cases = append(report.Cases, graded); graded.Passed {
			report.Passed++
		} else {
			report.Failed++
		}
		progress(graded)
	}
	return report, nil
}

// String is one line for a case that passed, and adds what was seen for one that failed.
func (g Graded) String() string {
	line := fmt.Sprintf("%d/%d  %s", g.Agreeing, len(g.Runs), g.Name)
	if g.Passed {
		return "ok    " + line
	}
	seen := map[string]int{}
	for _, run := range g.Runs {
		seen[strings.TrimSpace(fmt.Sprintf("%s. %s %s", run.Outcome, run.Fault, run.Cause))]++
	}
	line = fmt.Sprintf("FAIL  %s\n           expected %s.", line, g.Expected)
	for _, outcome := range slices.Sorted(maps.Keys(seen)) {
		line += fmt.Sprintf("\n           got %d: %s", seen[outcome], outcome)
	}
	return line
}

// String sums up.
func (r Report) String() string {
	lines := []string{fmt.Sprintf("%d of %d cases passed.", r.Passed, len(r.Cases))}
	var mix []string
	for _, verdict := range slices.Sorted(maps.Keys(r.Mix)) {
		mix = append(mix, fmt.Sprintf("%s %d", verdict, r.Mix[verdict]))
	}
	if len(mix) > 0 {
		lines = append(lines, "Verdicts: "+strings.Join(mix, ", ")+".")
	}
	if len(r.Models) > 0 {
		lines = append(lines, "Models: "+strings.Join(r.Models, ", ")+".")
	}
	lines = append(lines, r.cost("dive", func(run Run) bool { return run.Verdict == dive.Trade || run.Verdict == dive.Pass })...)
	return strings.Join(append(lines, r.cost("turn of the assistant", func(run Run) bool { return run.Tool != "" })...), "\n")
}

func (r Report) cost(of string, counts func(Run) bool) []string {
	var runs, calls, prompt, generated, seconds float64
	for _, graded := range r.Cases {
		for _, run := range graded.Runs {
			if counts(run) {
				runs, calls, seconds = runs+1, calls+float64(run.Calls), seconds+run.Seconds
				prompt, generated = prompt+float64(run.PromptTokens), generated+float64(run.GeneratedTokens)
			}
		}
	}
	if runs == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The mean %s: %.1f calls, %.0f prompt and %.0f generated tokens, %.1f s.", of, calls/runs, prompt/runs, generated/runs, seconds/runs)}
}
