package strategy

import (
	"fmt"

	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

const (
	mostDays = 3650
	mostBars = 10_000
)

// Validate names the first rule whose value makes no sense.
func (r *Rules) Validate() error {
	if err := yamldoc.InRange("", yamldoc.Share("total_risk", r.TotalRisk, 0, 1)); err != nil {
		return err
	}
	if err := r.Structures.Validate(); err != nil {
		return err
	}
	if err := r.Entry.validate(); err != nil {
		return err
	}
	return yamldoc.InRange("robo.",
		yamldoc.Share("budget", r.Robo.Budget, 0, 1),
		yamldoc.Number("consensus", r.Robo.Consensus, 0, 1),
		yamldoc.Number("cooldown", r.Robo.Cooldown.Hours(), 0, 24*mostDays),
		yamldoc.Number("scan_every", r.Robo.ScanEvery.Seconds(), 1, 24*60*60),
	)
}

// Validate names the first rule whose value makes no sense.
func (s *Structures) Validate() error {
	for _, structure := range structures {
		if err := s.of(structure).validate(structure); err != nil {
			return err
		}
	}
	return nil
}

func (r *StructureRules) validate(structure market.Structure) error {
	// A bought position cannot lose more than its price, so "stop: 50" is a slip for 50%.
	widestStop, farthestTarget := market.Fraction(1), market.Fraction(10)
	if structure == market.CoveredCall || structure == market.CashSecuredPut {
		widestStop, farthestTarget = 10, 1
	}
	return yamldoc.InRange(string(structure)+".",
		yamldoc.Share("size", r.Size, 0, 1),
		yamldoc.Number("days_out", r.DaysOut, 0, mostDays),
		yamldoc.Number("delta", r.Delta, 0, 1),
		yamldoc.Number("min_delta", r.MinDelta, 0, 1),
		yamldoc.Number("outer_delta", r.OuterDelta, 0, 1),
		yamldoc.Share("width", r.Width, 0, 0.5),
		yamldoc.Share("slippage", r.Slippage, 0, r.Collar),
		yamldoc.Share("risk_per_trade", r.RiskPerTrade, 0, 0.5),
		yamldoc.Number("min_reward_to_risk", r.MinRewardToRisk, 0, 100),
		yamldoc.Number("min_days", r.MinDays, 0, mostDays),
		yamldoc.Number("max_days", r.MaxDays, r.MinDays, mostDays),
		yamldoc.Share("max_bid_ask", r.MaxBidAsk, 0, 1),
		yamldoc.Number("min_open_interest", r.MinOpenInterest, 0, 1e9),
		yamldoc.Number("min_price", r.MinPrice.Float(), 0, 1e6),
		yamldoc.Number("earnings_blackout_days", r.EarningsBlackout, 0, 90),
		yamldoc.Share("collar", r.Collar, 0, 0.5),
		yamldoc.Number("max_quote_age", r.MaxQuoteAge.Seconds(), 1, 3600),
		yamldoc.Share("stop", r.Stop, 0, widestStop),
		yamldoc.Share("target", r.Target, 0, farthestTarget),
		yamldoc.Share("credit_stop", r.CreditStop, 0, 10),
		yamldoc.Share("credit_target", r.CreditTarget, 0, 1),
		yamldoc.Share("trail", r.Trail, 0, widestStop),
		yamldoc.Number("max_days_held", r.MaxDaysHeld, 0, mostDays),
		yamldoc.Number("close_before_expiry", r.CloseBeforeExpiry, 0, 250),
	)
}

func (e Entry) validate() error {
	if e.Kind != Crossover && e.Kind != Breakout {
		return yamldoc.KeyError{Key: "entry.kind", Problem: fmt.Sprintf("is %q; it must be %s or %s", e.Kind, Crossover, Breakout)}
	}
	return yamldoc.InRange("entry.",
		yamldoc.Number("fast", e.Fast, 1, mostBars),
		yamldoc.Number("slow", e.Slow, e.Fast+1, mostBars),
		yamldoc.Number("lookback", e.Lookback, 2, mostBars),
		yamldoc.Number("rsi_period", e.RSIPeriod, 2, mostBars),
		yamldoc.Number("rsi_min", e.RSIMin, 0, 100),
		yamldoc.Number("rsi_max", e.RSIMax, e.RSIMin, 100),
	)
}
