package backtest

import (
	"cmp"
	"math"
	"slices"

	"outcry/internal/market"
	"outcry/internal/market/pricing"
	"outcry/internal/trading/strategy"
)

// optionPath values one unit's legs bar by bar.
type optionPath struct {
	track    *track
	settings *Settings
	legs     []heldLeg
	expiry   market.Date
	// end is the bar at which the data stops being trustworthy.
	end int
	// tradedScale is the stock as traded over the bars' adjusted price. It is zero for modelled options.
	tradedScale float64

	stake strategy.Stake
	// floor is the least that the legs can be sold for.
	floor market.Price
	// entrySpot is the stock at entry, on the scale of the strikes.
	entrySpot market.Price
	// closes goes with the course's marks.
	closes []optionClose
}

type heldLeg struct {
	market.Contract
	sign    market.Price
	expires int64
	// volatility and width are those of the last real quote.
	volatility float64
	width      market.Price
}

type optionClose struct {
	// crossing is half the spread of every leg.
	crossing, spot market.Price
	// carried marks a day on which a real contract had no quote.
	carried bool
}

// open takes on the proposal's legs, and returns their price at the far side of each quote.
func (p *optionPath) open(proposal strategy.Proposal, situation strategy.Situation) (price market.Price, delta float64) {
	p.entrySpot, p.expiry = situation.Chain.Spot.Mid(), proposal.Legs.Expiry()
	quotes := map[string]market.Quote{}
	for at, contract := range proposal.Legs.Contracts() {
		option, _ := quoteOf(situation.Chain, contract)
		leg := heldLeg{Contract: contract, sign: market.Price(proposal.Legs[at].Side.Sign()), expires: contract.Expiry.At(16, 0).Unix(), volatility: option.IV}
		leg.remember(option, p.entrySpot, situation.Now.Unix())
		delta += float64(leg.sign) * leg.inputs(p.entrySpot, situation.Now.Unix()).Greeks().Delta
		p.legs, quotes[proposal.Legs[at].Symbol] = append(p.legs, leg), option.Quote
	}
	if proposal.Structure == market.CoveredCall {
		delta++
	}
	p.stake = proposal.Stake(strategy.ExitRules{})
	p.floor, _ = proposal.Legs.Range()
	net, _ := proposal.Legs.Net(quotes)
	return net.Ask, delta * p.entrySpot.Float() * market.SharesPerContract
}

func quoteOf(chain market.Chain, contract market.Contract) (market.Option, bool) {
	at, found := slices.BinarySearchFunc(chain.Options, contract, func(o market.Option, c market.Contract) int {
		return cmp.Or(cmp.Compare(o.Expiry, c.Expiry), cmp.Compare(o.Right, c.Right), cmp.Compare(o.Strike, c.Strike))
	})
	if !found {
		return market.Option{}, false
	}
	option := chain.Options[at]
	return option, option.Ask > 0 && option.Ask >= option.Bid
}

func (l *heldLeg) inputs(spot market.Price, at int64) pricing.Inputs {
	const secondsPerYear, lastMinute = 365 * 24 * 60 * 60, 60
	inputs := pricing.Inputs{Right: l.Right, Spot: spot.Float(), Strike: l.Strike.Float(), Rate: pricing.UsualRate, Volatility: l.volatility}
	if left := l.expires - at; left > lastMinute {
		inputs.Years = float64(left) / secondsPerYear
	}
	return inputs
}

func (l *heldLeg) remember(option market.Option, spot market.Price, at int64) {
	l.width = option.Width()
	if implied, ok := l.inputs(spot, at).ImpliedVolatility(option.Mid().Float()); ok {
		l.volatility = implied
	}
}

// mark values the legs over the next bar, and reports false past expiry or the end of the data.
func (p *optionPath) mark(bar int) (strategy.Mark, bool, error) {
	switch {
	case bar >= p.end || p.track.days[bar] > p.expiry:
		return strategy.Mark{}, false, nil
	case p.tradedScale > 0:
		return p.quoted(bar)
	}
	stock, volatility := p.track.marks[bar], p.settings.Model.surface(p.track, bar)
	value := func(spot market.Price, at int64) (net, crossing market.Price) {
		for i := range p.legs {
			leg := &p.legs[i]
			inputs := volatility.apply(leg.inputs(spot, at))
			mid := worth(leg.Contract, inputs)
			net, crossing = net+leg.sign*mid, crossing+p.settings.Costs.OptionQuote(mid).Ask-mid
		}
		return net, crossing
	}
	open, _ := value(stock.Open, p.track.opens[bar])
	atLow, _ := value(stock.Low, stock.At)
	atHigh, _ := value(stock.High, stock.At)
	closed, crossing := value(stock.Close, stock.At)
	p.closes = append(p.closes, optionClose{crossing: crossing, spot: stock.Close})
	return strategy.Mark{At: stock.At, Open: open, Low: min(open, atLow, atHigh, closed), High: max(open, atLow, atHigh, closed), Close: closed}, true, nil
}

// quoted marks at the day's real quotes. A leg without one is priced at its last implied volatility.
func (p *optionPath) quoted(bar int) (strategy.Mark, bool, error) {
	const splitSized = 0.15
	stock := p.track.marks[bar]
	chain, err := p.track.Chains.On(p.track.days[bar], p.expiry, p.expiry)
	if err != nil {
		return strategy.Mark{}, false, err
	}
	if chain.Spot.TwoSided() {
		scale := chain.Spot.Mid().Float() / stock.Close.Float()
		if math.Abs(scale/p.tradedScale-1) > splitSized {
			p.end = bar
			return strategy.Mark{}, false, nil
		}
		p.tradedScale = scale
	}
	closing := optionClose{spot: stock.Close.Scale(p.tradedScale)}
	var net market.Price
	for i := range p.legs {
		leg := &p.legs[i]
		inputs := leg.inputs(closing.spot, stock.At)
		mid := worth(leg.Contract, inputs)
		if option, found := quoteOf(chain, leg.Contract); found && inputs.Years > 0 {
			leg.remember(option, closing.spot, stock.At)
			mid = option.Mid()
		} else {
			closing.carried = closing.carried || inputs.Years > 0
		}
		net, closing.crossing = net+leg.sign*mid, closing.crossing+leg.width/2
	}
	p.closes = append(p.closes, closing)
	return strategy.Instant(stock.At, net), true, nil
}

// Modelled is the source of option prices that no chain supplied.
const Modelled = "model"

// source says where the prices of a position's first so many marks came from.
func (p *optionPath) source(marks int) string {
	switch {
	case p.tradedScale == 0:
		return Modelled
	case slices.ContainsFunc(p.closes[:marks], func(c optionClose) bool { return c.carried }):
		return p.track.Chains.Name() + ", missing days modelled"
	}
	return p.track.Chains.Name()
}
