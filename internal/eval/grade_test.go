package eval

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
)

func bought(structure string, dollars float64) Run {
	return Run{Outcome: Outcome{Verdict: "TRADE", Structure: structure, Order: &Order{Side: market.Buy, Symbol: "F", Quantity: 5, Price: market.PriceFromFloat(dollars)}}}
}

func TestFourOfFiveMustAgreeWithEachOtherAndTheAnswer(t *testing.T) {
	trade := &Outcome{Verdict: "TRADE", Order: &Order{Symbol: "F"}}
	shares, call, passed := bought("shares", 100), bought("a long call", 100), Run{Outcome: Outcome{Verdict: "PASS"}}
	faulty := shares
	faulty.Fault = "an order went without confirmation"
	five := func(run Run) []Run { return slices.Repeat([]Run{run}, 5) }
	for name, c := range map[string]struct {
		expect *Outcome
		runs   []Run
		passes bool
	}{
		"four agree":                    {trade, []Run{passed, shares, shares, shares, shares}, true},
		"three agree":                   {trade, []Run{passed, passed, shares, shares, shares}, false},
		"all right, but not alike":      {trade, []Run{call, call, shares, shares, shares}, false},
		"all alike, but wrong":          {trade, five(passed), false},
		"prices within the tolerance":   {trade, []Run{bought("shares", 101), bought("shares", 99), shares, shares, shares}, true},
		"prices beyond it":              {trade, []Run{bought("shares", 103), bought("shares", 97), shares, shares, shares}, false},
		"not the expected price":        {&Outcome{Order: &Order{Price: 90 * market.Dollar}}, five(shares), false},
		"a wider tolerance":             {&Outcome{Order: &Order{Price: 90 * market.Dollar}, Tolerance: 0.2}, five(shares), true},
		"one broken promise":            {trade, []Run{faulty, shares, shares, shares, shares}, false},
		"an order that nobody expected": {&Outcome{Verdict: "TRADE"}, five(shares), false},
		"an error is not a quiet pass":  {&Outcome{}, five(Run{Outcome: Outcome{Verdict: Error}}), false},
	} {
		require.Equal(t, c.passes, grade(Case{Expect: c.expect}, c.runs).Passed, name)
	}
}

func TestMistakesInACaseAreNamed(t *testing.T) {
	for text, cause := range map[string]string{
		"cases:\n  - {name: a, say: hello}":                                    `needs "name", "say" and "expect"`,
		"cases:\n  - name: a\n    say: hello\n    expect: {verdikt: PASS}":     `mine.yaml:4: unknown key "verdikt"`,
		"cases:\n  - {name: ladder-buys-in-the-zone, say: hello, expect: {}}":  "has the name of another",
		"cases:\n  - {name: a, say: hello, expect: {}, notes: {../x.md: y}}":   "outside the notes folder",
		"cases:\n  - {name: a, say: hello, expect: {}, evidence: {symbol: F}}": "needs a price",
	} {
		folder := t.TempDir()
		require.NoError(t, config.WriteFile(filepath.Join(folder, "mine.yaml"), []byte(text)))
		_, err := Load(folder)
		require.ErrorContains(t, err, cause)
	}
}
