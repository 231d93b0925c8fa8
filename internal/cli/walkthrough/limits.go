package walkthrough

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/notes"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
)

// Limits asks for the limits that matter most, and for the core holdings.
func (g Guide) Limits() error {
	var limits risk.Limits
	if err := g.Settings.Section("breakers", &limits); err != nil {
		return err
	}
	rules, err := strategy.ReadRules(g.strategyNote())
	if err != nil {
		return err
	}
	g.Ask.Tell("\nLimits are shares of your equity.")
	for _, limit := range []struct {
		question string
		current  market.Fraction
		save     func(market.Fraction) error
	}{
		{"The most to risk on one trade in shares?", rules.Shares.RiskPerTrade, g.rule("shares", "risk_per_trade")},
		{"On one trade in calls or puts?", rules.LongOptions.RiskPerTrade, g.rule("long_options", "risk_per_trade")},
		{"On one spread?", rules.Spreads.RiskPerTrade, g.rule("spreads", "risk_per_trade")},
		{"On all trades together?", rules.TotalRisk, g.rule("total_risk")},
		{"The day's loss that halts trading?", limits.DailyLoss, func(loss market.Fraction) error {
			changed := limits
			changed.DailyLoss = loss
			if err := changed.Validate(); err != nil {
				return err
			}
			return config.Set(g.Home, loss.String(), "breakers", "daily_loss")
		}},
	} {
		if err := g.percentage(limit.question, limit.current, limit.save); err != nil {
			return err
		}
	}
	return g.coreHoldings(limits.Core)
}

func (g Guide) strategyNote() string { return filepath.Join(g.Home.Notes(), strategy.NoteName) }

// percentage insists on the sign, since a bare 0.5 could mean 0.5% or 50%.
func (g Guide) percentage(question string, current market.Fraction, save func(market.Fraction) error) error {
	return g.Ask.Ask(question, current.String(), func(answer string) error {
		var share market.Fraction
		switch {
		case answer == current.String():
			return nil
		case !strings.HasSuffix(answer, "%") || share.UnmarshalText([]byte(answer)) != nil:
			return errors.New("Write it with a percent sign, like 1.5%.")
		}
		return save(share)
	})
}

// rule saves one value of the strategy note, if the note is still sound with it.
func (g Guide) rule(path ...string) func(market.Fraction) error {
	return func(share market.Fraction) error {
		note, err := notes.Read(g.strategyNote())
		if err != nil {
			return err
		}
		text, err := note.WithValue(share.String(), path...)
		if err != nil {
			return err
		}
		if _, err := strategy.ParseRules(strategy.NoteName, text); err != nil {
			return err
		}
		return config.WriteFile(note.Path, text)
	}
}

var ticker = regexp.MustCompile(`^[A-Z]{1,5}(\.[A-Z])?$`)

func (g Guide) coreHoldings(current []string) error {
	g.Ask.Tell("\nCore holdings are left out of the breakers and of \"close everything\".")
	shown := orNone(strings.Join(current, " "))
	return g.Ask.Ask("Their tickers, or none?", shown, func(answer string) error {
		if answer == shown {
			return nil
		}
		symbols := strings.Fields(strings.NewReplacer(",", " ", ";", " ", "$", "", "/", ".", "-", ".").Replace(strings.ToUpper(answer)))
		if strings.EqualFold(answer, none) {
			symbols = []string{}
		}
		if at := slices.IndexFunc(symbols, func(symbol string) bool { return !ticker.MatchString(symbol) }); at >= 0 {
			return fmt.Errorf("%s is not a ticker like VTI or BRK.B.", symbols[at])
		}
		return config.Set(g.Home, symbols, "breakers", "core")
	})
}
