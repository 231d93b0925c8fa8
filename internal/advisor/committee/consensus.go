package committee

import (
	"fmt"
	"slices"

	"outcry/internal/advisor/vet"
)

// Opinion is what one member said.
type Opinion struct {
	Member string `json:"member"`
	// Stance is empty for an advocate, the judge, and a member who abstains.
	Stance Stance `json:"stance,omitempty"`
	vet.Statement
	// Source is the note or news item that the catalysts analyst relied on.
	Source string `json:"source,omitempty"`
	// Failure is why the member abstains.
	Failure string `json:"failure,omitempty"`
}

// Consensus is the analysts' bias, counted by code.
type Consensus struct {
	Direction Stance `json:"direction"`
	// Strength is the votes for the direction less those against, over all
	// the seats that vote on it. An abstention therefore only weakens it.
	Strength float64 `json:"strength"`
	// Lean is the bullish votes less the bearish.
	Lean int `json:"lean"`
	// Premium is empty when the volatility analyst abstains.
	Premium Stance `json:"premium,omitempty"`
}

const (
	// trending is the efficiency ratio above which a move counts as a trend.
	// A random walk averages about 0.22 over 20 days.
	trending = 0.35
	// margin keeps any single member from setting the direction.
	margin = 2
)

func (e Evidence) regime() Opinion {
	stance, kind := Neutral, "choppy"
	if e.Trend.Efficiency >= trending {
		stance, kind = Bullish, "in an uptrend"
		if e.Trend.Change < 0 {
			stance, kind = Bearish, "in a downtrend"
		}
	}
	text := fmt.Sprintf("%s is %s, %s %s over %d days with an efficiency ratio of %.2f.",
		e.Symbol, kind, band(e.Trend.Change, 0, 1e9, "down", "up", "up"), percent(e.Trend.Change), TrendDays, e.Trend.Efficiency)
	return Opinion{Member: Regime, Stance: stance, Statement: vet.Statement{Text: text, Spoken: text}}
}

func count(votes []Opinion) Consensus {
	var consensus Consensus
	tally, seats := map[Stance]int{}, 0.0
	for _, vote := range votes {
		if vote.Member == Volatility {
			consensus.Premium = vote.Stance
			continue
		}
		tally[vote.Stance]++
		seats++
	}
	consensus.Lean = tally[Bullish] - tally[Bearish]
	switch net := consensus.Lean; {
	case net >= margin:
		consensus.Direction, consensus.Strength = Bullish, float64(net)/seats
	case net <= -margin:
		consensus.Direction, consensus.Strength = Bearish, float64(-net)/seats
	default:
		consensus.Direction, consensus.Strength = Neutral, float64(tally[Neutral])/seats
	}
	return consensus
}

// String is one sentence.
func (c Consensus) String() string {
	text := fmt.Sprintf("The analysts are %s", c.Direction)
	if c.Direction == Neutral && c.Strength <= 0.5 {
		text = "The analysts are split"
	}
	if c.Premium == "" {
		return text + ", with no view on premium."
	}
	return fmt.Sprintf("%s, and premium is %s.", text, c.Premium)
}

// suits keeps a bet on the price of premium to when the analysts hold that
// view. A split committee has no view that the price will stay put.
func (c Consensus) suits(candidate Candidate) bool {
	switch {
	case candidate.Direction != c.Direction:
		return false
	case c.Direction == Neutral:
		return c.Strength > 0.5 && candidate.Wants == c.Premium
	}
	return candidate.Wants == Fair || candidate.Wants == c.Premium || candidate.Wants == Cheap && c.Premium == Fair
}

// permitted keeps the committee from buying into a thesis that the user has called broken.
func (e Evidence) permitted(menu []Candidate) []Candidate {
	broken := e.Thesis != nil && !e.Thesis.Intact
	return slices.DeleteFunc(slices.Clone(menu), func(candidate Candidate) bool { return broken && candidate.Direction == Bullish })
}

// offer is what the judge may choose from: the candidates that suit the
// consensus, and of those the ones that the gate allows, if it allows any.
func (c Consensus) offer(menu []Candidate, price func(Candidate) Candidate) []Candidate {
	suited := slices.DeleteFunc(slices.Clone(menu), func(candidate Candidate) bool { return !c.suits(candidate) })
	for i := range suited {
		suited[i] = price(suited[i])
	}
	allowed := slices.DeleteFunc(slices.Clone(suited), func(candidate Candidate) bool { return candidate.Refusal != "" })
	if len(allowed) > 0 {
		return allowed
	}
	return suited
}
