package dive

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/vet"
	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// The two verdicts. A failure is an error, never one of these.
const (
	Trade = "TRADE"
	Pass  = "PASS"
)

// Result is one dive, as it is shown and journalled.
type Result struct {
	ID      int64     `json:"id"`
	At      time.Time `json:"at"`
	Trace   string    `json:"trace"`
	Symbol  string    `json:"symbol"`
	Robo    bool      `json:"robo,omitempty"`
	Verdict string    `json:"verdict"`
	// Structure and Terms are the judge's choice, even if the gate then gave a Veto.
	Structure string `json:"structure,omitempty"`
	Terms     string `json:"terms,omitempty"`
	Veto      string `json:"veto,omitempty"`
	Thesis    string `json:"thesis"`
	// Request is set for a TRADE.
	Request *strategy.Request `json:"request,omitempty"`

	Calls           int     `json:"calls"`
	PromptTokens    int     `json:"prompt_tokens"`
	GeneratedTokens int     `json:"generated_tokens"`
	Seconds         float64 `json:"seconds"`
	// DecidedAt is set when the verdict is that of an earlier dive on the same evidence.
	DecidedAt time.Time `json:"decided_at,omitzero"`
	Warnings  []string  `json:"warnings,omitempty"`

	Committee committee.Verdict  `json:"committee"`
	Evidence  committee.Evidence `json:"evidence"`
}

// step is a line of progress.
func step(opinion committee.Opinion) string {
	switch {
	case opinion.Failure != "":
		return "The " + opinion.Member + " member abstains."
	case opinion.Stance != "":
		return fmt.Sprintf("The %s vote is %s.", opinion.Member, opinion.Stance)
	}
	return "The " + opinion.Member + " has spoken."
}

func firstSentence(text string) string {
	if sentences, _ := vet.Sentences(text); len(sentences) > 0 {
		return sentences[0]
	}
	return text
}

func (r Result) headline() string {
	var text string
	switch {
	case r.Veto != "":
		text = fmt.Sprintf("The judge chose %s on %s, but the rules gate forces a pass", r.Structure, r.Symbol)
	case r.Verdict == Trade:
		text = fmt.Sprintf("The committee would trade %s with %s", r.Symbol, r.Structure)
	default:
		text = "The committee passes on " + r.Symbol
	}
	if !r.DecidedAt.IsZero() {
		text += ", on the same evidence as at " + r.DecidedAt.In(market.NewYork).Format("3:04 PM")
	}
	return text + "."
}

// Spoken is the result in two or three sentences.
func (r Result) Spoken() string {
	if r.Veto != "" {
		return r.headline() + " " + firstSentence(r.Veto)
	}
	return strings.TrimSpace(r.headline() + " " + r.Committee.Consensus.String() + " " + firstSentence(r.Thesis))
}

// String is the whole dive, for the screen. It marks what is never spoken.
func (r Result) String() string {
	lines := []string{"VERDICT: " + r.Verdict, r.headline()}
	if r.Veto != "" {
		lines = append(lines, "Rules gate: "+r.Veto)
	} else if r.Verdict == Trade {
		lines = append(lines, "Structure: "+r.Terms)
	}
	lines = append(lines, r.Committee.Consensus.String(), r.Committee.Reflection, "")
	for _, opinion := range r.Committee.Opinions {
		lines = append(lines, "  "+opinion.String())
		if opinion.Failure != "" {
			lines = append(lines, "    failed: "+opinion.Failure)
		}
		if len(opinion.Flags) > 0 {
			lines = append(lines, fmt.Sprintf("    flagged (%s): %q", strings.Join(opinion.Flags, "; "), opinion.Text))
		}
	}
	cost := fmt.Sprintf("Dive %d: %d model calls, %d prompt and %d generated tokens, %.1f s.", r.ID, r.Calls, r.PromptTokens, r.GeneratedTokens, r.Seconds)
	return strings.Join(slices.Concat(lines, []string{""}, r.Warnings, []string{cost}), "\n")
}

// Explain answers "why", or what one member or the "analysts" said.
func (r Result) Explain(topic string) string {
	switch topic {
	case "":
		parts := []string{r.headline(), r.Veto, r.Committee.Consensus.String(), r.said(committee.Bull), r.said(committee.Bear), r.said(committee.Judge)}
		return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	case "analysts":
		var parts []string
		for _, opinion := range r.Committee.Opinions {
			if !slices.Contains([]string{committee.Bull, committee.Bear, committee.Judge}, opinion.Member) {
				parts = append(parts, r.said(opinion.Member))
			}
		}
		return strings.Join(parts, " ")
	}
	return r.said(topic)
}

func (r Result) said(member string) string {
	name := "The " + member
	opinion, sat := r.Committee.Opinion(member)
	if opinion.Stance != "" || !sat {
		name += " analyst"
	}
	switch {
	case !sat:
		return fmt.Sprintf("%s had nothing to read on %s.", name, r.Symbol)
	case opinion.Failure != "":
		return fmt.Sprintf("%s abstained: %s.", name, opinion.Failure)
	case opinion.Stance == "" && opinion.Spoken != "":
		return name + " said: " + opinion.Spoken
	}
	return name + strings.TrimPrefix(opinion.String(), member)
}
