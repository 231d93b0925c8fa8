// Package strategy decides what to trade and when to leave: the entry signal,
// contract choice, sizing and the exit rule. It is pure, so that live trading
// and backtests run the same code on the same rules.
package strategy

import (
	"time"

	"outcry/internal/market"
)

// Rules is the front matter of notes/strategy.md.
type Rules struct {
	// TotalRisk caps the sum of what all positions and working entries put at risk.
	TotalRisk  market.Fraction `yaml:"total_risk"`
	Structures `yaml:",inline"`
	Entry      Entry `yaml:"entry"`
	Robo       Robo  `yaml:"robo"`

	bySymbol map[string]*Structures
	text     string
}

// Structures holds the rules of each structure.
type Structures struct {
	Shares          StructureRules `yaml:"shares"`
	LongOptions     StructureRules `yaml:"long_options"`
	Spreads         StructureRules `yaml:"spreads"`
	CoveredCalls    StructureRules `yaml:"covered_calls"`
	CashSecuredPuts StructureRules `yaml:"cash_secured_puts"`
}

// StructureRules says how one structure is chosen, checked and left.
type StructureRules struct {
	Choice    `yaml:",inline"`
	Gate      `yaml:",inline"`
	ExitRules `yaml:",inline"`
}

// Choice fills in what the user leaves open.
type Choice struct {
	// Size is the share of equity committed; for covered calls, of the free shares.
	Size    market.Fraction `yaml:"size"`
	DaysOut int             `yaml:"days_out"`
	// Delta picks the strike; in a spread, that of the leg nearest the money.
	Delta float64 `yaml:"delta"`
	// MinDelta is how far out a long option may move to become affordable.
	MinDelta float64 `yaml:"min_delta"`
	// OuterDelta picks the short strike of a credit spread and both of a strangle.
	OuterDelta float64 `yaml:"outer_delta"`
	// Width is the distance between a vertical's strikes, as a share of the stock's price.
	Width market.Fraction `yaml:"width"`
	// Slippage is how far past today's quote the price that is read back may lie.
	Slippage market.Fraction `yaml:"slippage"`
}

// Gate is the limits that the rules gate holds an entry to.
type Gate struct {
	RiskPerTrade     market.Fraction `yaml:"risk_per_trade"`
	MinRewardToRisk  float64         `yaml:"min_reward_to_risk"`
	MinDays          int             `yaml:"min_days"`
	MaxDays          int             `yaml:"max_days"`
	MaxBidAsk        market.Fraction `yaml:"max_bid_ask"`
	MinOpenInterest  int64           `yaml:"min_open_interest"`
	MinPrice         market.Price    `yaml:"min_price"`
	EarningsBlackout int             `yaml:"earnings_blackout_days"`
	Collar           market.Fraction `yaml:"collar"`
	MaxQuoteAge      time.Duration   `yaml:"max_quote_age"`
}

// ExitRules are fractions of the entry price, where zero means none.
type ExitRules struct {
	Stop   market.Fraction `yaml:"stop"`
	Target market.Fraction `yaml:"target"`
	// CreditStop and CreditTarget, where set, apply to a position opened for a credit.
	CreditStop   market.Fraction `yaml:"credit_stop"`
	CreditTarget market.Fraction `yaml:"credit_target"`
	// Trail is the share of its best value that a position may give back.
	Trail       market.Fraction `yaml:"trail"`
	MaxDaysHeld int             `yaml:"max_days_held"`
	// CloseBeforeExpiry counts trading days.
	CloseBeforeExpiry int  `yaml:"close_before_expiry"`
	MayExpire         bool `yaml:"may_expire"`
}

// The kinds of entry signal.
const (
	Crossover = "crossover"
	Breakout  = "breakout"
)

// Entry is the kind and parameters of the entry signal. Lengths count bars.
type Entry struct {
	Kind      string  `yaml:"kind"`
	Fast      int     `yaml:"fast"`
	Slow      int     `yaml:"slow"`
	Lookback  int     `yaml:"lookback"`
	RSIPeriod int     `yaml:"rsi_period"`
	RSIMin    float64 `yaml:"rsi_min"`
	RSIMax    float64 `yaml:"rsi_max"`
}

// Robo bounds the robo trader.
type Robo struct {
	Universe []string `yaml:"universe"`
	// Budget is the share of equity that its positions may take up together.
	Budget market.Fraction `yaml:"budget"`
	// Consensus is how far the analysts must agree, from 0 to 1.
	Consensus float64       `yaml:"consensus"`
	Cooldown  time.Duration `yaml:"cooldown"`
	ScanEvery time.Duration `yaml:"scan_every"`
}

// For is the rules of one structure, with the symbol's overrides applied.
func (r *Rules) For(symbol string, structure market.Structure) StructureRules {
	if overridden, ok := r.bySymbol[symbol]; ok {
		return *overridden.of(structure)
	}
	return *r.of(structure)
}

// Text is the note that the rules were read from.
func (r *Rules) Text() string { return r.text }

var structures = []market.Structure{market.Shares, market.LongOption, market.Spread, market.CoveredCall, market.CashSecuredPut}

func (s *Structures) of(structure market.Structure) *StructureRules {
	switch structure {
	case market.LongOption:
		return &s.LongOptions
	case market.Spread:
		return &s.Spreads
	case market.CoveredCall:
		return &s.CoveredCalls
	case market.CashSecuredPut:
		return &s.CashSecuredPuts
	default:
		return &s.Shares
	}
}
