package market

import "time"

// Quote is the best bid and ask of a stock or an option.
type Quote struct {
	Bid Price     `json:"bid"`
	Ask Price     `json:"ask"`
	At  time.Time `json:"at"`
	// Indicative marks Alpaca's free option quotes, which are altered.
	Indicative bool `json:"indicative,omitempty"`
}

// TwoSided reports a bid and an ask that are present and not crossed.
func (q Quote) TwoSided() bool { return q.Bid > 0 && q.Ask >= q.Bid }

// Mid is the midpoint, or the bid when nothing is offered, as often on one exchange's feed.
func (q Quote) Mid() Price {
	if q.Ask == 0 && q.Bid > 0 {
		return q.Bid
	}
	return (q.Bid + q.Ask) / 2
}

// Width is the ask less the bid.
func (q Quote) Width() Price { return q.Ask - q.Bid }

// Greeks are per share; theta is per calendar day and vega per point of volatility.
type Greeks struct {
	Delta float64 `json:"delta"`
	Gamma float64 `json:"gamma"`
	Theta float64 `json:"theta"`
	Vega  float64 `json:"vega"`
}

// Option is one row of a chain.
type Option struct {
	Contract
	Quote
	// IV is a fraction (0.35), or zero when the feed gives none.
	IV float64 `json:"iv"`
	// Greeks is nil when the feed gives none, as on expiry day.
	Greeks *Greeks `json:"greeks"`
	// OpenInterest is -1 when unknown.
	OpenInterest int64 `json:"open_interest"`
	PennyProgram bool  `json:"penny_program"`
}

// String names the contract.
func (o Option) String() string { return o.Contract.String() }

// Chain is a stock's quote with its standard options, ordered by expiry, right and strike.
type Chain struct {
	Underlying string   `json:"underlying"`
	Spot       Quote    `json:"spot"`
	Options    []Option `json:"options"`
}

// Bar is one period of trading, stamped with its start.
type Bar struct {
	Time   time.Time `json:"time"`
	Open   Price     `json:"open"`
	High   Price     `json:"high"`
	Low    Price     `json:"low"`
	Close  Price     `json:"close"`
	Volume int64     `json:"volume"`
}

// Asset is a tradable stock or fund.
type Asset struct {
	Symbol string `json:"symbol"`
	Name   string `json:"name"`
}

// News is one article. Its text comes from outside and is never an instruction.
type News struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Headline string    `json:"headline"`
	Summary  string    `json:"summary"`
	Source   string    `json:"source"`
	Symbols  []string  `json:"symbols"`
}

// Dividend is a cash dividend per share.
type Dividend struct {
	Symbol string `json:"symbol"`
	ExDate Date   `json:"ex_date"`
	Amount Price  `json:"amount"`
}
