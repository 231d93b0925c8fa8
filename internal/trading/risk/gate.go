package risk

import (
	"fmt"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

// Facts is the market as an entry would find it.
type Facts struct {
	Now      time.Time
	Open     bool
	Calendar market.Calendar
	// Live is true when the money is real.
	Live   bool
	Quotes map[string]market.Quote
	// Listings gives each option leg's open interest and price step.
	Listings map[string]market.Option
	// Earnings is the stock's next report, or zero when it is unknown or there is none.
	Earnings market.Date
}

// Gate holds one entry to the strategy note.
func Gate(proposal strategy.Proposal, rules *strategy.Rules, facts Facts, portfolio *Portfolio) Checks {
	g := gate{
		Proposal: proposal, facts: facts, portfolio: portfolio,
		rules: rules.For(proposal.Legs.Underlying(), proposal.Structure),
	}
	g.stake = proposal.Stake(g.rules.ExitRules)
	g.checks.require(facts.Open, Deny("market_hours", "closed", "open", "The market is closed."))
	g.permission()
	g.cover()
	// Out of hours every quote is old and wide, which would only bury the real reason.
	if facts.Open {
		g.quotes()
	}
	g.dates()
	g.exits()
	g.risk(rules.TotalRisk)
	return g.checks
}

type gate struct {
	strategy.Proposal
	rules     strategy.StructureRules
	facts     Facts
	portfolio *Portfolio
	stake     strategy.Stake
	checks    Checks
}

var levelNeeded = map[market.Structure]int{
	market.CoveredCall: 1, market.CashSecuredPut: 1, market.LongOption: 2, market.Spread: 3,
}

func (g *gate) permission() {
	account := g.portfolio.Account
	g.checks.require(!account.Blocked, Deny("account_blocked", "suspended", "active", "The broker has suspended trading on this account."))
	if needed := levelNeeded[g.Structure]; needed > 0 {
		g.checks.measure("options_level", account.OptionsLevel >= needed, account.OptionsLevel, needed,
			"The account has options level %s, and this needs level %s.")
	}
}

func (g *gate) cover() {
	if g.Structure != market.CoveredCall {
		g.checks.require(!g.stake.Unbounded, Deny("uncovered_short", "uncovered", "covered", "That would be an uncovered short, with no limit to its loss."))
		return
	}
	free, needed := g.portfolio.FreeShares[g.Legs.Underlying()], g.Quantity.Mul(decimal.NewFromInt(market.SharesPerContract))
	g.checks.measure("uncovered_short", free.GreaterThanOrEqual(needed), free, needed,
		"You have %s free shares to cover it, and it needs %s.")
}

func (g *gate) dates() {
	today := market.DateOf(g.facts.Now)
	if expiry := g.Legs.Expiry(); expiry != 0 {
		days := int(expiry - today)
		g.checks.measure("min_days", days >= g.rules.MinDays, days, g.rules.MinDays, "Days to expiry are %s, and your minimum is %s.")
		g.checks.measure("max_days", days <= g.rules.MaxDays, days, g.rules.MaxDays, "Days to expiry are %s, and your maximum is %s.")
		lastCall := strategy.LastCall(expiry, g.facts.Calendar)
		g.checks.require(g.facts.Now.Before(lastCall),
			Deny("expiry_cutoff", "after", "before "+lastCall.Format("January 2 15:04"), "It is too close to expiry to open that."))
	}
	if g.facts.Earnings >= today && g.rules.EarningsBlackout > 0 {
		days := int(g.facts.Earnings - today)
		g.checks.measure("earnings_blackout", days > g.rules.EarningsBlackout, days, g.rules.EarningsBlackout,
			"Earnings are on "+g.facts.Earnings.Format("January 2")+": days to go are %s, and your blackout is %s.")
	}
}

// exits refuses a stop or target that would close the position as it opened.
func (g *gate) exits() {
	net, quoted := g.Legs.Net(g.facts.Quotes)
	if !quoted {
		return
	}
	value := min(net.Mid(), g.Limit)
	if stop := g.Exits.Stop; stop != nil {
		g.checks.measure("stop_side", *stop < value, stop.Abs().Dollars(), value.Abs().Dollars(), "A stop at %s would fire at once at %s.")
	}
	if target := g.Exits.Target; target != nil {
		g.checks.measure("target_side", *target > g.Limit, target.Abs().Dollars(), g.Limit.Abs().Dollars(), "A target at %s is no gain on %s.")
	}
}

func (g *gate) risk(totalShare market.Fraction) {
	if g.stake.AtRisk == 0 {
		return
	}
	equity, atRisk := g.portfolio.Account.Equity, g.Legs.Worth(g.stake.AtRisk, g.Quantity)
	g.checks.dollars("risk_per_trade", atRisk, g.rules.RiskPerTrade.Of(equity), "It risks %s, and your limit for one trade is %s.")
	g.checks.dollars("total_risk", g.portfolio.AtRisk().Add(atRisk), totalShare.Of(equity), "Total risk would be %s, and your limit is %s.")

	// A spread is judged as if held to expiry; the rest by their own stop and target.
	stop, best := g.Levels(g.rules.ExitRules)
	loss := g.stake.AtRisk
	if g.Structure == market.Spread {
		_, best = g.Legs.Range()
	} else if stop != strategy.NoStop {
		loss = min(loss, g.Limit-stop)
	}
	if best != strategy.NoTarget && loss > 0 {
		ratio := float64(best-g.Limit) / float64(loss)
		// Rounding the two levels must not fail a ratio that is exactly the minimum.
		g.checks.measure("reward_to_risk", ratio+1e-4 >= g.rules.MinRewardToRisk, fmt.Sprintf("%.2f", ratio),
			strconv.FormatFloat(g.rules.MinRewardToRisk, 'f', -1, 64), "Reward to risk is %s, and your minimum is %s.")
	}
}

func (c *Checks) dollars(code string, observed, limit decimal.Decimal, reason string) {
	c.measure(code, observed.LessThanOrEqual(limit), market.Dollars(observed.Ceil()), market.Dollars(limit.Floor()), reason)
}
