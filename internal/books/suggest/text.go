package suggest

import (
	"fmt"
	"slices"
	"strings"

	"outcry/internal/books/report"
	"outcry/internal/market"
	"outcry/internal/wording"
)

func (s Suggestion) heading() string {
	if len(s.Calls) == 0 {
		return fmt.Sprintf("%s at %s:", s.Symbol, s.Account)
	}
	return fmt.Sprintf("%s at %s, price %s: %s, expiring %s.",
		s.Symbol, s.Account, s.Price.Dollars(), wording.Amount(s.Contracts, "call"), s.Calls[0].Contract.Expiry.Format("January 2"))
}

func (s Suggestion) warnings() (all []string) {
	for _, call := range s.Calls {
		for _, warning := range call.Warnings {
			if !slices.Contains(all, warning) {
				all = append(all, warning)
			}
		}
	}
	return append(all, s.Notes...)
}

// Sentence is fit to speak.
func (s Suggestion) Sentence() string {
	parts := []string{s.heading()}
	for _, call := range s.Calls {
		parts = append(parts, fmt.Sprintf("The %s one is the %s strike for %s, %.0f%% a year; if called, %s.",
			call.Style, call.Contract.Strike, market.Dollars(call.Premium), call.Yield*100, call.IfCalled))
	}
	return strings.Join(append(parts, s.warnings()...), " ")
}

func (s Suggestion) String() string {
	lines := []string{s.heading()}
	var rows [][]string
	for _, call := range s.Calls {
		rows = append(rows, []string{
			call.Style, call.Contract.Strike.String(), call.Bid.Dollars(), call.Ask.Dollars(), market.Dollars(call.Premium),
			fmt.Sprintf("%.1f%%", call.Yield*100), call.Delta.StringFixed(2), call.IfCalled.String(),
		})
	}
	if len(rows) > 0 {
		lines = append(lines, report.Table("\tStrike\tBid\tAsk\tPremium\tA year\tDelta\tGain if called", rows))
	}
	return strings.Join(append(lines, s.warnings()...), "\n")
}
