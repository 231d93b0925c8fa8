package committee

import (
	"outcry/internal/market"
)

// Evidence is all that the committee may know. Code works out every figure.
type Evidence struct {
	Symbol string       `json:"symbol" yaml:"symbol"`
	Date   market.Date  `json:"date" yaml:"date"`
	Price  market.Price `json:"price" yaml:"price"`
	Trend  Trend        `json:"trend" yaml:"trend"`
	Chain  Chain        `json:"chain" yaml:"chain"`
	// Earnings is zero when unknown.
	Earnings market.Date   `json:"earnings,omitzero" yaml:"earnings,omitempty"`
	Sources  []Source      `json:"sources,omitempty" yaml:"sources,omitempty"`
	Thesis   *Thesis       `json:"thesis,omitempty" yaml:"thesis,omitempty"`
	Closed   []ClosedTrade `json:"closed_trades,omitempty" yaml:"closed_trades,omitempty"`
}

// Trend is what the closed daily bars say.
type Trend struct {
	LastClose market.Price `json:"last_close" yaml:"last_close"`
	Average50 market.Price `json:"average_50" yaml:"average_50"`
	// Change and Efficiency, Kaufman's ratio, are over TrendDays.
	Change     float64 `json:"change" yaml:"change"`
	Efficiency float64 `json:"efficiency" yaml:"efficiency"`
	// Realised is the yearly volatility over TrendDays.
	Realised float64 `json:"realised_volatility" yaml:"realised_volatility"`
}

// TrendDays is the trading days over which trend and realised volatility are measured.
const TrendDays = 20

// Chain describes the expiry that is nearest to a month away.
type Chain struct {
	Expiry  market.Date `json:"expiry" yaml:"expiry"`
	Implied float64     `json:"implied_volatility" yaml:"implied_volatility"`
	// Skew is the implied volatility of puts less that of calls, each one expected move out.
	Skew float64 `json:"skew" yaml:"skew"`
	// Width is the bid-ask width at the money, as a share of the midpoint.
	Width float64 `json:"width" yaml:"width"`
	// The open interest is zero when unknown.
	CallInterest int64 `json:"call_open_interest" yaml:"call_open_interest"`
	PutInterest  int64 `json:"put_open_interest" yaml:"put_open_interest"`
}

// Source is a passage of the user's notes, or a news item.
type Source struct {
	Name string `json:"name" yaml:"name"`
	Text string `json:"text" yaml:"text"`
	// Routine marks news that reports no event. It is read, but does not reopen a verdict.
	Routine bool `json:"routine,omitempty" yaml:"routine,omitempty"`
}

// Thesis is the user's standing view.
type Thesis struct {
	Intact bool   `json:"intact" yaml:"intact"`
	Edge   string `json:"edge" yaml:"edge"`
	Bull   string `json:"bull" yaml:"bull"`
	Bear   string `json:"bear" yaml:"bear"`
}

// ClosedTrade is how one of the user's trades in the name went.
type ClosedTrade struct {
	Date   market.Date  `json:"date" yaml:"date"`
	What   string       `json:"what" yaml:"what"`
	Profit market.Price `json:"profit" yaml:"profit"`
	Reason string       `json:"reason,omitempty" yaml:"reason,omitempty"`
}

// Candidate is a structure that code built and priced. The judge sees Name and Terms, and writes only Name.
type Candidate struct {
	Name      string `json:"name"`
	Direction Stance `json:"direction"`
	// Wants is Cheap for a buyer of premium, Rich for a seller, and Fair when it hardly matters.
	Wants Stance `json:"wants"`
	Terms string `json:"terms,omitempty"`
	// Refusal is the rules gate's objection, if it has one.
	Refusal string `json:"refusal,omitempty"`
}

// Stance is a vote on direction, or on the price of premium.
type Stance string

// The stances of the two axes.
const (
	Bullish Stance = "bullish"
	Neutral Stance = "neutral"
	Bearish Stance = "bearish"

	Rich  Stance = "rich"
	Fair  Stance = "fair"
	Cheap Stance = "cheap"
)
