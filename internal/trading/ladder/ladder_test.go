package ladder_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	defaults "outcry/config"
	"outcry/internal/market"
	"outcry/internal/notes"
	"outcry/internal/trading/ladder"
)

const plainThesis = "intact: true\ntriggers:\n  buy_below: 100\n  trim_above: 200\n"

func shipped(t require.TestingT, name string) string {
	text, err := defaults.Files.ReadFile("notes/" + name)
	require.NoError(t, err)
	return string(text)
}

func front(text string) string { return "---\n" + text + "\n---\n" }

func oneRung(when string) string {
	return front("rungs:\n  - name: first\n    when: " + when + "\n    verdict: sell\n  - {name: last, verdict: HOLD}")
}

func decide(rungs, thesis string, now ladder.Market) (ladder.Decision, error) {
	ladderNote, err := notes.Parse("ladder.md", []byte(rungs))
	if err != nil {
		return ladder.Decision{}, err
	}
	thesisNote, err := notes.Parse("ACME.md", []byte(thesis))
	if err != nil {
		return ladder.Decision{}, err
	}
	steps, err := ladder.Parse(ladderNote)
	if err != nil {
		return ladder.Decision{}, err
	}
	view, err := ladder.ParseThesis("ACME", thesisNote)
	if err != nil {
		return ladder.Decision{}, err
	}
	return steps.Decide(view, now)
}

// at is a $100,000 account, after a year in which the stock closed at $180.
func at(price float64, held int64) ladder.Market {
	bars := make([]market.Bar, 252)
	for i := range bars {
		bars[i].Close = 180 * market.Dollar
	}
	return ladder.Market{
		Price: market.PriceFromFloat(price), Bars: bars, Equity: decimal.NewFromInt(100_000),
		Holding: market.Position{Quantity: decimal.NewFromInt(held), AveragePrice: 100 * market.Dollar},
	}
}

func TestEachShippedRung(t *testing.T) {
	for _, c := range []struct {
		name, thesis string
		now          ladder.Market
		rung         int
		verdict      ladder.Verdict
		shares       string
	}{
		{"broken beats the buy zone", strings.Replace(plainThesis, "true", "no", 1), at(90, 40), 1, ladder.Sell, "40"},
		{"broken needs no price", "intact: false", at(0, 40), 1, ladder.Sell, "40"},
		{"through the floor", plainThesis + "  broken_below: $60", at(59.99, 40), 1, ladder.Sell, "40"},
		{"at the target", plainThesis, at(200, 43), 2, ladder.Trim, "10"},
		{"its own trim size", plainThesis + "sizing: {trim: 50%}", at(200, 43), 2, ladder.Trim, "21"},
		{"a short is not trimmed", plainThesis, at(200, -40), 2, ladder.Trim, "0"},
		{"overweight beats the buy zone", plainThesis, at(100, 201), 3, ladder.Trim, "50"},
		{"expensive", plainThesis + "  max_pe: 30x\nfundamentals: {eps: 4}", at(150, 8), 4, ladder.Trim, "2"},
		{"losses are not cheap", plainThesis + "  max_pe: 30\nfundamentals: {eps: -4}", at(90, 8), 4, ladder.Trim, "2"},
		{"at the buy level", plainThesis, at(100, 0), 5, ladder.Buy, "20"},
		{"sized in dollars", plainThesis + "sizing:\n  buy: $1,000", at(90, 0), 5, ladder.Buy, "11"},
		{"sized in shares", plainThesis + "sizing: {buy: 3 shares}", at(90, 0), 5, ladder.Buy, "3"},
		{"a dip", plainThesis + "  buy_dip: 25%\nfundamentals: {revenue_growth: 9%}", at(135, 0), 6, ladder.Buy, "14"},
		{"a dip while shrinking", plainThesis + "  buy_dip: 25%\nfundamentals: {revenue_growth: -9%}", at(135, 0), 7, ladder.Hold, "0"},
		{"a buy that would need trimming", plainThesis, at(100, 190), 7, ladder.Hold, "0"},
		{"between the levels", plainThesis + "tags: [stocks]", at(100.01, 0), 7, ladder.Hold, "0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			decision, err := decide(shipped(t, "ladder.md"), front(c.thesis), c.now)
			require.NoError(t, err)
			require.Equal(t, []any{c.rung, c.verdict, c.shares}, []any{decision.Number, decision.Verdict, decision.Shares.String()})
		})
	}
}

func TestPrintedForm(t *testing.T) {
	decision, err := decide(shipped(t, "ladder.md"), front(plainThesis), at(95.5, 0))
	require.NoError(t, err)
	require.Equal(t, `VERDICT: BUY
ORDER: buy 20 shares of ACME
RUNG: 5, the price is in the buy zone (intact and price <= buy_below and weight_after_buy <= max_weight)
VALUES: intact = true, price = $95.50, buy_below = 100, weight_after_buy = 1.9%, max_weight = 20%`, decision.String())

	decision, err = decide(shipped(t, "ladder.md"), shipped(t, "theses/MSFT.md"), at(610, 8))
	require.NoError(t, err)
	require.Contains(t, decision.String(), "VERDICT: TRIM\nORDER: none\n")
	require.Equal(t, "By the example thesis, ACME: trim, because the price has reached its target. That would sell 2 of your 8 shares.", decision.Spoken())
}

func TestMissingOrMistypedFactsAreErrors(t *testing.T) {
	for thesis, cause := range map[string]string{
		"edge: moat":    `needs "intact: true"`,
		"intact: maybe": "ACME.md:2: maybe is not true or false",
		"intact: true\ntriggers: {trim_above: 200}":                         "rung 5 (the price is in the buy zone) cannot be decided: the thesis gives no buy_below",
		plainThesis + "  max_pe: 30":                                        "the thesis gives no eps",
		plainThesis + "  buy_dip: 5%\nfundamentals: {revenue_growth: none}": "the thesis gives no revenue_growth",
		plainThesis + "  max_wieght: 5%":                                    `ACME.md:6: no rung of the ladder reads the trigger "max_wieght"`,
		plainThesis + "  max_weight: 20":                                    "ACME.md:6: max_weight must be between 0% and 100%",
		plainThesis + "  max_pe: 30,5":                                      `ACME.md:6: "30,5" is not a figure`,
		plainThesis + "  max_pe:":                                           "the value is missing",
		plainThesis + "sizing: {buy: 2000}":                                 `"2000" is not a size`,
		plainThesis + "sizing: {trim: 25}":                                  "trim must be a share",
		plainThesis + "fundamentals: {pe: 9}":                               "Outcry works out pe itself",
	} {
		_, err := decide(shipped(t, "ladder.md"), front(thesis), at(150, 0))
		require.ErrorContains(t, err, cause, thesis)
	}
	_, err := decide(shipped(t, "ladder.md"), front(plainThesis), at(0, 0))
	require.ErrorContains(t, err, "no usable price for ACME")
	_, err = decide(shipped(t, "ladder.md"), front(plainThesis+"sizing: {buy: $50}"), at(90, 0))
	require.ErrorContains(t, err, "less than one share")
	_, err = decide(oneRung("price < average_200"), front("intact: true"), ladder.Market{Price: market.Dollar})
	require.ErrorContains(t, err, "needs 200 days of prices, and there are 0")
}

func TestOwnConditions(t *testing.T) {
	thesis := front("intact: true\nfundamentals: {debt: 2.5B, cash: 900M}")
	for when, fires := range map[string]bool{
		"held and gain >= 50%": true, "held and gain > 50.5%": false, "debt / cash > 2": true,
		"price < average_50 * 0.9": true, "price > $150": false, "shares == 10 and not (price > average_200)": true,
	} {
		decision, err := decide(oneRung(when), thesis, at(150, 10))
		require.NoError(t, err, when)
		require.Equal(t, fires, decision.Verdict == ladder.Sell, when)
	}
}

func TestBadLaddersNameTheLine(t *testing.T) {
	for _, when := range []string{"price >", "price", "price = 5", "intact > 3", "len(1..999999999) > 0", `price > "a"`, strings.Repeat("(", 600)} {
		_, err := decide(oneRung(when), front("intact: true"), at(150, 0))
		require.ErrorContains(t, err, "ladder.md:4: ", when)
	}
	_, err := decide(front("rungs:\n  - {name: all, verdict: BUY}"), front("intact: true"), at(150, 0))
	require.ErrorContains(t, err, "the last rung must be HOLD")
}

func TestVerdictsKeepTheirPromises(t *testing.T) {
	rungs := shipped(t, "ladder.md")
	rapid.Check(t, func(t *rapid.T) {
		intact, held := rapid.Bool().Draw(t, "intact"), rapid.Int64Range(-50, 400).Draw(t, "held")
		now := at(rapid.Float64Range(1, 400).Draw(t, "price"), held)
		decision, err := decide(rungs, front(strings.Replace(plainThesis, "true", fmt.Sprint(intact), 1)), now)
		require.NoError(t, err)
		require.Equal(t, !intact, decision.Verdict == ladder.Sell)
		require.Equal(t, decision.Verdict != ladder.Buy, decision.Order == "none")
		if decision.Verdict != ladder.Buy {
			require.LessOrEqual(t, decision.Shares.IntPart(), max(held, 0))
			return
		}
		now.Holding.Quantity = now.Holding.Quantity.Add(decision.Shares)
		after, err := decide(rungs, front(plainThesis), now)
		require.NoError(t, err)
		require.NotEqual(t, ladder.Trim, after.Verdict, "a buy must not be undone by the next verdict")
	})
}

func FuzzNotes(f *testing.F) {
	f.Add(shipped(f, "ladder.md"), shipped(f, "theses/MSFT.md"))
	f.Add(oneRung("gain / 0 > -1%"), front(plainThesis))
	f.Fuzz(func(t *testing.T, rungs, thesis string) {
		if decision, err := decide(rungs, thesis, at(150, 10)); err == nil {
			require.Contains(t, []ladder.Verdict{ladder.Sell, ladder.Trim, ladder.Buy, ladder.Hold}, decision.Verdict)
			require.False(t, decision.Shares.IsNegative())
		}
	})
}
