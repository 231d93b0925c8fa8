package committee

import (
	"fmt"
	"math"
	"strings"

	"outcry/internal/advisor/vet"
	"outcry/internal/market"
)

// The limits that keep a dive within its prompt budget.
const (
	maxSources     = 7
	maxSourceBytes = 400
	maxThesisBytes = 300
	maxTradesShown = 3
)

// band names the side of a range that a value is on. Models get every
// comparison in these words, and the cache keys on them.
func band(value, low, high float64, under, within, over string) string {
	switch {
	case value < low:
		return under
	case value > high:
		return over
	}
	return within
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", math.Abs(100*share)) }

const (
	impliedLow, impliedHigh = "lower than", "much higher than"
	below, above            = "below", "above"
	mostlyCalls, mostlyPuts = "mostly calls", "mostly puts"
	callsBid, putsBid       = "calls are bid up", "puts are bid up"
)

func (e Evidence) impliedBand() string {
	return band(e.Chain.Implied/e.Trend.Realised, 0.9, 1.3, impliedLow, "in line with", impliedHigh)
}

func (e Evidence) averageBand() string {
	return band(float64(e.Trend.LastClose)/float64(e.Trend.Average50), 0.98, 1.02, below, "near", above)
}

func (e Evidence) liquidityBand() string {
	return band(e.Chain.Width, 0, 0.12, "", "liquid", "thin")
}

func (e Evidence) interestBand() string {
	if e.Chain.CallInterest+e.Chain.PutInterest == 0 {
		return "unknown"
	}
	return band(float64(e.Chain.PutInterest)/float64(e.Chain.CallInterest), 0.7, 1.4, mostlyCalls, "balanced", mostlyPuts)
}

func (e Evidence) skewBand() string {
	return band(e.Chain.Skew/e.Chain.Implied, -0.05, 0.35, callsBid, "normal", putsBid)
}

func (e Evidence) move() float64 { return float64(e.Price)/float64(e.Trend.LastClose) - 1 }

// pointsTo reports that at least one of the setup's measures leans that way.
func (e Evidence) pointsTo(side Stance) bool {
	const strongDay = 0.02
	if side == Bullish {
		return e.averageBand() == above || e.interestBand() == mostlyCalls || e.skewBand() == callsBid || e.move() > strongDay
	}
	return e.averageBand() == below || e.interestBand() == mostlyPuts || e.skewBand() == putsBid || e.move() < -strongDay
}

func (e Evidence) volatilityFacts() string {
	earnings := "The earnings date is unknown."
	if e.Earnings != 0 {
		earnings = fmt.Sprintf("Earnings are on %s, %s the options expire.", e.Earnings.Format("January 2"),
			band(float64(e.Earnings-e.Chain.Expiry), 1, math.Inf(1), "before", "after", ""))
	}
	return fmt.Sprintf("%s implied volatility is %s, %s realised volatility of %s. %s",
		e.Symbol, percent(e.Chain.Implied), e.impliedBand(), percent(e.Trend.Realised), earnings)
}

func (e Evidence) priceFacts() string {
	today := band(e.move(), -0.005, 0.005, "down "+percent(e.move()), "flat", "up "+percent(e.move()))
	return fmt.Sprintf("%s is at %s, %s today. It closed %s its 50-day average of %s.",
		e.Symbol, e.Price.Dollars(), today, e.averageBand(), e.Trend.Average50.Dollars())
}

func (e Evidence) setupFacts() string {
	return fmt.Sprintf("The options are %s, with quotes %s wide. Open interest is %s. Skew: %s.\n%s",
		e.liquidityBand(), percent(e.Chain.Width), e.interestBand(), e.skewBand(), e.priceFacts())
}

func (e Evidence) sources() []Source {
	sources := []Source{}
	for _, source := range e.Sources[:min(len(e.Sources), maxSources)] {
		source.Name, source.Text = vet.Excerpt(source.Name, 60), vet.Excerpt(source.Text, maxSourceBytes)
		sources = append(sources, source)
	}
	return sources
}

func (e Evidence) catalystFacts() string {
	var lines []string
	for _, source := range e.sources() {
		lines = append(lines, fmt.Sprintf("From %s: %q", source.Name, source.Text))
	}
	return strings.Join(lines, "\n")
}

func (e Evidence) thesisFacts() string {
	if e.Thesis == nil {
		return ""
	}
	state := "The owner says the thesis is intact."
	if !e.Thesis.Intact {
		state = "The owner says the thesis is broken and no longer believes it."
	}
	quoted := func(text string) string { return vet.Excerpt(text, maxThesisBytes) }
	return fmt.Sprintf("Edge: %q\nBull case: %q\nBear case: %q\n%s", quoted(e.Thesis.Edge), quoted(e.Thesis.Bull), quoted(e.Thesis.Bear), state)
}

// reflection is how the user's closed trades in the name really went.
func (e Evidence) reflection() string {
	if len(e.Closed) == 0 {
		return fmt.Sprintf("There are no closed trades in %s yet.", e.Symbol)
	}
	wins, net := 0, market.Price(0)
	for _, trade := range e.Closed {
		net += trade.Profit
		if trade.Profit > 0 {
			wins++
		}
	}
	sentences := []string{fmt.Sprintf("Past trades in %s: %d of %d made money, and together they %s.", e.Symbol, wins, len(e.Closed), outcome(net))}
	for _, trade := range e.Closed[max(0, len(e.Closed)-maxTradesShown):] {
		ending := ""
		if trade.Reason != "" {
			ending = " (" + vet.Excerpt(trade.Reason, 30) + ")"
		}
		sentences = append(sentences, fmt.Sprintf("%s, %s, %s%s.", trade.Date.Format("January 2"), vet.Excerpt(trade.What, 60), outcome(trade.Profit), ending))
	}
	return strings.Join(sentences, " ")
}

func outcome(profit market.Price) string {
	if profit < 0 {
		return "lost " + profit.Abs().Dollars()
	}
	return "made " + profit.Dollars()
}

// allFacts is what any member's figures are checked against.
func (e Evidence) allFacts(offer []Candidate) vet.Evidence {
	texts := []string{e.volatilityFacts(), e.setupFacts(), e.catalystFacts(), e.thesisFacts(), e.reflection(), e.regime().Spoken}
	for _, candidate := range offer {
		texts = append(texts, candidate.Terms)
	}
	return vet.Against(texts...)
}
