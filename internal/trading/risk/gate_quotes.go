package risk

import (
	"time"

	"outcry/internal/market"
)

// oneTick is a width that no rule calls wide, since a cheap option cannot be quoted tighter.
const oneTick = 5 * market.Cent

// quotes judges the price and how well each leg trades.
func (g *gate) quotes() {
	net, usable := g.Legs.Net(g.facts.Quotes)
	for _, leg := range g.Legs {
		usable = usable && g.facts.Quotes[leg.Symbol].TwoSided()
	}
	g.checks.require(usable, Deny("no_quote", "missing or crossed", "two-sided", "The quote is missing, one-sided or crossed."))
	if !usable {
		return
	}
	age := max(g.facts.Now.Sub(net.At), 0)
	g.checks.measure("quote_age", age <= g.rules.MaxQuoteAge, int(age/time.Second), int(g.rules.MaxQuoteAge/time.Second),
		"The quote is %s seconds old, and your limit is %s.")
	if net.Indicative && g.facts.Live {
		g.checks.require(g.Fixed, Deny("indicative_quote", "indicative", "a real quote or your own limit",
			"The free option feed is not the real market, so on a live account you must give a limit price."))
	}
	g.liquidity()
	g.price(net)
}

func (g *gate) liquidity() {
	var widest market.Fraction
	for _, leg := range g.Legs {
		if quote := g.facts.Quotes[leg.Symbol]; quote.Width() > oneTick || g.Legs.AreShares() {
			widest = max(widest, market.Fraction(float64(quote.Width())/float64(quote.Mid())))
		}
	}
	g.checks.measure("bid_ask_width", widest <= g.rules.MaxBidAsk, widest, g.rules.MaxBidAsk, "Bid and ask are %s apart, and your limit is %s.")
	if g.Legs.AreShares() || g.rules.MinOpenInterest == 0 {
		return
	}
	least := g.facts.Listings[g.Legs[0].Symbol].OpenInterest
	for _, leg := range g.Legs {
		least = min(least, g.facts.Listings[leg.Symbol].OpenInterest)
	}
	var observed any = least
	if least < 0 {
		observed = "unknown"
	}
	g.checks.measure("open_interest", least >= g.rules.MinOpenInterest, observed, g.rules.MinOpenInterest, "Open interest is %s, and your minimum is %s.")
}

func (g *gate) price(net market.Quote) {
	limit, mid := g.Limit.Abs(), net.Mid().Abs()
	g.checks.measure("min_price", min(limit, mid) >= g.rules.MinPrice && limit > 0, min(limit, mid).Dollars(), g.rules.MinPrice.Dollars(),
		"The price is %s, and your minimum is %s.")

	// A limit on the passive side only rests; one far past the quote is a slip of the tongue.
	collar := net.Ask + max(net.Ask.Abs().Scale(float64(g.rules.Collar)), market.Cent)
	g.checks.measure("collar", g.Limit <= collar, limit.Dollars(), collar.Abs().Dollars(),
		"A price of %s is too far past the market; your collar allows %s.")

	tick := g.Legs.Tick(g.Limit, g.facts.Listings[g.Legs[0].Symbol].PennyProgram)
	g.checks.measure("tick", g.Limit%tick == 0, "$"+limit.String(), tick.Dollars(), "A price of %s is not a multiple of the price step, %s.")

	if g.Structure == market.Spread {
		least, most := g.Legs.Range()
		sensible := g.Limit > least && g.Limit < most && (g.Limit > 0) == (most > 0)
		g.checks.require(sensible, Deny("spread_price", limit.Dollars(), "within the spread's width", "That price lies outside what the spread can be worth."))
	}
}
