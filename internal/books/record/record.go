// Package record holds what a source says happened in an account, checks its
// cash, and merges what many sources say into one list of entries.
package record

import (
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Kind is what a record does to the books.
type Kind string

// The kinds of record.
const (
	Trade    Kind = "trade"
	Expire   Kind = "expire"
	Assign   Kind = "assign"
	Exercise Kind = "exercise"
	// Settlement is the cash of an index option's assignment or exercise.
	Settlement Kind = "settlement"
	// Cancel takes back an earlier trade.
	Cancel Kind = "cancel"
	// Reorg is one side of a split, a merger or a change of symbol.
	Reorg Kind = "reorg"
	// InLieu is cash paid for the fraction of a share that a split left.
	InLieu Kind = "in_lieu"
	// Transfer moves a holding into or out of the account.
	Transfer Kind = "transfer"
	// OpenLot states a lot that was held on the record's date.
	OpenLot Kind = "open_lot"
	// ClosedLot states which lot a sale on the record's date used up.
	ClosedLot Kind = "closed_lot"
	Dividend  Kind = "dividend"
	Cash      Kind = "cash"
	// Other is a trade in something that has no lots here, such as a bond or a future.
	Other Kind = "other"
)

// Ends reports the kinds that remove an option without a trade.
func (k Kind) Ends() bool { return k == Expire || k == Assign || k == Exercise }

// Effect says whether a trade opens or closes. It is empty where the source does not say.
type Effect string

// The two effects.
const (
	Opens  Effect = "open"
	Closes Effect = "close"
)

// Term is the holding period of a sale. It is empty when that is unknown.
type Term string

// The terms.
const (
	ShortTerm Term = "ST"
	LongTerm  Term = "LT"
	// SixtyForty is the split that 26 USC 1256 gives an index option.
	SixtyForty Term = "60/40"
)

// Record is one row of a source.
type Record struct {
	// Line is the row's place in its source.
	Line    int         `json:"line"`
	Account Account     `json:"account"`
	Kind    Kind        `json:"kind"`
	Date    market.Date `json:"date"`
	// Second is the time of day in New York, or zero when the source has none.
	Second  int32       `json:"-"`
	Settled market.Date `json:"settled,omitempty"`
	// Symbol is a ticker or an OCC symbol.
	Symbol string `json:"symbol,omitempty"`
	Effect Effect `json:"effect,omitempty"`
	// Quantity is the signed change in the holding. Brokers disagree on the
	// sign of an expiry or assignment, so there it is always positive.
	Quantity decimal.Decimal `json:"quantity"`
	// Price is per share, for options too.
	Price decimal.Decimal `json:"price"`
	// Fees is the total, since a fee per contract does not multiply back.
	Fees decimal.Decimal `json:"fees"`
	// Amount is the signed change in cash, after fees.
	Amount decimal.Decimal `json:"amount"`
	// Reference is the broker's confirmation or order number.
	Reference string `json:"reference,omitempty"`
	// Details is nil for most records; read it with Stated.
	Details *Details `json:"details,omitempty"`
}

// Details is what only some sources state.
type Details struct {
	// Text describes a row that is not a trade, or is the user's note on one that is.
	Text string `json:"text,omitempty"`
	// Deliverable is the shares behind one adjusted contract.
	Deliverable decimal.Decimal `json:"deliverable,omitzero"`

	// Acquired, Basis and Term describe the lot that the record states or delivers.
	Acquired market.Date         `json:"acquired,omitempty"`
	Basis    decimal.NullDecimal `json:"basis,omitzero"`
	Term     Term                `json:"term,omitempty"`
	// Proceeds and Disallowed are a broker's own figures for a closed lot.
	Proceeds   decimal.NullDecimal `json:"proceeds,omitzero"`
	Disallowed decimal.Decimal     `json:"disallowed,omitzero"`

	// The rest are a tracker's own cells.
	TradeID  string              `json:"trade_id,omitempty"`
	ActionID string              `json:"action_id,omitempty"`
	LotID    string              `json:"lot_id,omitempty"`
	Delta    decimal.NullDecimal `json:"delta,omitzero"`
	IV30     decimal.NullDecimal `json:"iv30,omitzero"`
}

var noDetails Details

// Stated is the record's details, for reading only.
func (r *Record) Stated() *Details {
	if r.Details == nil {
		return &noDetails
	}
	return r.Details
}

// SetClock takes the time of day from a moment.
func (r *Record) SetClock(moment time.Time) {
	hour, minute, second := moment.In(market.NewYork).Clock()
	r.Second = int32(hour*3600 + minute*60 + second)
}

// IsOption reports a record of an option.
func (r *Record) IsOption() bool { return r.Kind != Other && market.IsOption(r.Symbol) }

// Supports reports a record that only adds detail to a trade in the same
// source, and so is not counted as a row of its own.
func (r *Record) Supports() bool { return r.Kind == ClosedLot && !r.Stated().Proceeds.Valid }

// Origin is the route by which records arrived. Where two routes tell of one
// trade, the figures of the lower origin are kept.
type Origin int

// The origins, most exact first.
const (
	FromExport Origin = iota
	FromConfirmation
	FromAlpaca
	FromTracker
	FromUser
)

// Source is one file, one account's activity at Alpaca, or one thing that the user said.
type Source struct {
	ID     int64  `json:"id"`
	Name   string `json:"name"`
	Format string `json:"format"`
	Origin Origin `json:"-"`
	// Hash identifies the content, and names its copy in the archive.
	Hash string    `json:"hash"`
	At   time.Time `json:"at"`
	// AccountStated reports that the user named the account, so that it is never guessed.
	AccountStated bool `json:"-"`
	// Records are oldest first, as far as the source tells.
	Records []Record `json:"-"`
}

// Evidence is a row of a source.
type Evidence struct {
	Source *Source `json:"source"`
	Line   int     `json:"line"`
}

// Entry is one thing that happened, with every row that tells of it.
type Entry struct {
	Record
	Evidence []Evidence `json:"evidence"`
}

// Origin is that of the source whose figures the entry has.
func (e *Entry) Origin() Origin { return e.source().Origin }

// Remark names a row and says what is the matter with it.
type Remark struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}
