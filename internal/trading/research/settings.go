package research

import (
	"fmt"
	"maps"
	"slices"

	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/backtest/optimizer"
)

// Settings is the "research" section of config.yaml.
type Settings struct {
	Rounds int `yaml:"rounds"`
	// LockBox is the share of the latest sessions that no search sees.
	LockBox market.Fraction `yaml:"lock_box"`
	// FreshSessions is how many unseen sessions make a new lock-box.
	FreshSessions int       `yaml:"fresh_sessions"`
	Allowed       AllowList `yaml:"allowed"`
}

// AllowList is every value that a model may pick.
type AllowList struct {
	Entry           optimizer.Grid `yaml:"entry"`
	Shares          optimizer.Grid `yaml:"shares"`
	LongOptions     optimizer.Grid `yaml:"long_options"`
	Verticals       optimizer.Grid `yaml:"verticals"`
	CreditVerticals optimizer.Grid `yaml:"credit_verticals"`
	CoveredCalls    optimizer.Grid `yaml:"covered_calls"`
}

// For is the values allowed for a style, each written out.
func (a AllowList) For(style backtest.Style) (optimizer.Grid, error) {
	allowed := optimizer.Grid{}
	maps.Copy(allowed, a.Entry)
	maps.Copy(allowed, map[backtest.Style]optimizer.Grid{
		backtest.Shares: a.Shares, backtest.LongOptions: a.LongOptions, backtest.Verticals: a.Verticals,
		backtest.CreditVerticals: a.CreditVerticals, backtest.CoveredCalls: a.CoveredCalls,
	}[style])
	return allowed.Spelled(style)
}

// Validate names the first setting whose value makes no sense.
func (s *Settings) Validate() error {
	for _, style := range backtest.Styles {
		if _, err := s.Allowed.For(style); err != nil {
			return yamldoc.KeyError{Key: "allowed", Problem: "is wrong: " + err.Error()}
		}
	}
	return yamldoc.InRange("",
		yamldoc.Number("rounds", s.Rounds, 1, 20),
		yamldoc.Share("lock_box", s.LockBox, 0.1, 0.5),
		yamldoc.Number("fresh_sessions", s.FreshSessions, 20, 2500),
	)
}

// permit refuses a grid that strays from the allow-list.
func permit(grid, allowed optimizer.Grid) error {
	for _, name := range slices.Sorted(maps.Keys(grid)) {
		if allowed[name] == nil {
			return fmt.Errorf("%.40q is not on the allow-list", name)
		}
		for _, value := range grid[name] {
			if !slices.Contains(allowed[name], value) {
				return fmt.Errorf("%s %.40q is not on the allow-list", name, value)
			}
		}
	}
	return nil
}
