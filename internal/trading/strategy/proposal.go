package strategy

import (
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Proposal is a fully specified order to open a position.
type Proposal struct {
	Structure market.Structure `json:"structure"`
	Legs      Legs             `json:"legs"`
	Quantity  decimal.Decimal  `json:"quantity"`
	// Limit is the worst signed net price: positive is paid, negative is received.
	Limit market.Price `json:"limit"`
	// Fixed marks a limit that the user spoke, which is not walked.
	Fixed       bool               `json:"fixed,omitempty"`
	AtMarket    bool               `json:"at_market,omitempty"`
	TimeInForce market.TimeInForce `json:"time_in_force"`
	Exits       Overrides          `json:"exits"`
}

// Situation is what Propose needs to know of the market and the account.
type Situation struct {
	Now time.Time
	// Chain needs only its Spot for an order of shares.
	Chain  market.Chain
	Equity decimal.Decimal
	// FreeShares is the shares of the stock that cover no call yet.
	FreeShares decimal.Decimal
}

// Unfillable is why a request cannot become an order, in words for the user.
type Unfillable struct {
	// Code is no_quote, no_expiry, no_strike, bad_request or zero_size.
	Code   string
	Reason string
	// Nearest is a request like it that can be filled in, if there is an obvious one.
	Nearest *Request
}

func (u *Unfillable) Error() string { return u.Reason }

func unfillable(code, format string, args ...any) *Unfillable {
	return &Unfillable{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// Propose chooses the contracts, price and size that the request leaves open.
// Its errors are *Unfillable. It does not judge the order; the rules gate does.
func Propose(request Request, rules StructureRules, situation Situation) (Proposal, error) {
	if err := request.validate(); err != nil {
		return Proposal{}, err
	}
	if request.Shape == Stock {
		legs := Legs{{Symbol: request.Symbol, Side: request.Side, Ratio: 1}}
		return complete(request, rules, situation, legs, map[string]market.Quote{request.Symbol: situation.Chain.Spot}, true)
	}
	series, err := chooseSeries(request, rules.Choice, situation)
	if err != nil {
		return Proposal{}, err
	}
	picks, err := series.pick(request, rules.Choice)
	if err != nil {
		return Proposal{}, err
	}
	proposal, err := picks.complete(request, rules, situation)
	if cause, ok := errors.AsType[*Unfillable](err); ok && cause.Code == "zero_size" && request.strikeIsOpen() {
		for _, cheaper := range series.furtherOut(picks[0].Option, rules.MinDelta) {
			if affordable, err := (chosen{{cheaper, market.Buy}}).complete(request, rules, situation); err == nil {
				return affordable, nil
			}
		}
	}
	return proposal, err
}

func (r Request) strikeIsOpen() bool {
	return r.Structure() == market.LongOption && len(r.Strikes) == 0 && r.Delta == 0 && !r.AtTheMoney
}

// mostUnits is far above any one person's order, and keeps the arithmetic in range.
var mostUnits = decimal.NewFromInt(10_000_000)

func (r Request) validate() error {
	switch {
	case r.Side != market.Buy && r.Side != market.Sell:
		return unfillable("bad_request", "I need to know whether to buy or sell.")
	case (r.Shape == Single || r.Shape == Vertical) && r.Right != market.Call && r.Right != market.Put:
		return unfillable("bad_request", "I need to know whether you mean calls or puts.")
	case r.Quantity.IsNegative() || r.Quantity.GreaterThan(mostUnits) || r.Dollars.IsNegative() || r.Limit < 0:
		return unfillable("bad_request", "That size or price makes no sense.")
	case !r.Quantity.IsInteger():
		return unfillable("bad_request", "I open positions in whole shares and contracts only.")
	case r.GoodTillCancelled && r.Limit == 0:
		return unfillable("bad_request", "An order that is good till cancelled needs a limit price.")
	}
	return nil
}

func complete(request Request, rules StructureRules, situation Situation, legs Legs, quotes map[string]market.Quote, penny bool) (Proposal, error) {
	net, quoted := legs.Net(quotes)
	if !quoted {
		return Proposal{}, unfillable("no_quote", "There is no usable quote for %s.", legs.Name())
	}
	proposal := Proposal{
		Structure: request.Structure(), Legs: legs, Quantity: request.Quantity,
		Fixed: request.Limit != 0, AtMarket: request.AtMarket, TimeInForce: market.Day,
		Limit: request.Limit * market.Price(request.Side.Sign()),
	}
	if !proposal.Fixed {
		worst := net.Ask + net.Ask.Abs().Scale(float64(rules.Slippage))
		proposal.Limit = max(worst.Floor(legs.Tick(worst, penny)), net.Ask.Ceil(legs.Tick(net.Ask, penny)))
	}
	if request.GoodTillCancelled {
		proposal.TimeInForce = market.GoodTillCancelled
	}
	proposal.Exits = Overrides{Investment: request.NoStop, Stop: request.Stop.Below(proposal.Limit), Target: request.Target.Above(proposal.Limit)}
	if proposal.Quantity.IsZero() {
		return sized(proposal, request, rules, situation)
	}
	return proposal, nil
}

// Tick is the price step of an order in the legs.
func (l Legs) Tick(price market.Price, pennyProgram bool) market.Price {
	switch contracts := l.Contracts(); {
	case len(contracts) == 1:
		return market.OptionTick(contracts[0].Root, pennyProgram, price)
	case len(contracts) == 0 && price.Abs() < market.Dollar:
		return market.Cent / 100
	}
	return market.Cent
}

// QuotedInPennies reports a quote off the coarser step, which only a series in the penny program can have.
func (l Legs) QuotedInPennies(quote market.Quote) bool {
	return quote.Bid%l.Tick(quote.Bid, false) != 0 || quote.Ask%l.Tick(quote.Ask, false) != 0
}
