package books

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/confirm"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
	"outcry/internal/wording"
)

// Draft is what a model copied from a file. It is not in the books until the
// user approves it, since the cash check cannot catch a wrong strike or date.
type Draft struct {
	ID   int64     `json:"id"`
	Name string    `json:"name"`
	At   time.Time `json:"at"`
	// Source is the path of the archived file, to show beside the draft.
	Source   string           `json:"source"`
	Document extract.Document `json:"document"`
	// Readings say in words what would be booked.
	Readings []string `json:"readings"`
	// Problems must be corrected before approval. Doubts only call for a closer look.
	Problems []string `json:"problems,omitempty"`
	Doubts   []string `json:"doubts,omitempty"`

	hash, account, text string
}

func (d *Draft) isChain() bool { return len(d.Document.Trades) == 0 }

func (d *Draft) assess() {
	d.Readings, d.Problems, d.Doubts = nil, nil, nil
	if d.isChain() {
		chain, err := confirm.Chain(d.Document, market.DateOf(d.At))
		if err != nil {
			d.Problems = append(d.Problems, "The chain: "+err.Error()+".")
			return
		}
		d.Readings = append(d.Readings, fmt.Sprintf("%s at %s.", chain.Underlying, chain.Spot.Mid().Dollars()))
		for _, call := range chain.Options {
			d.Readings = append(d.Readings, fmt.Sprintf("%s, bid %s, ask %s.", call.Contract, call.Bid.Dollars(), call.Ask.Dollars()))
		}
		return
	}
	batch := confirm.Batch(d.Document)
	for _, row := range batch.Records {
		if d.account != "" {
			row.Account = record.Account(d.account)
		}
		d.Readings = append(d.Readings, report.Told(row))
	}
	for _, rejection := range batch.Rejections {
		d.Problems = append(d.Problems, fmt.Sprintf("Trade %d: %s.", rejection.Line, rejection.Reason))
	}
	for at, trade := range d.Document.Trades {
		if missing := trade.NotPrinted(d.text); d.text != "" && len(missing) > 0 {
			d.Doubts = append(d.Doubts, fmt.Sprintf("Trade %d: the document does not contain %q.", at+1, strings.Join(missing, `", "`)))
		}
	}
	if d.Document.Full() {
		d.Doubts = append(d.Doubts, "The model copies only so many trades, and the document may hold more.")
	}
}

// Correct sets one field, named as "strike", "2.strike" for the second trade or call, or "account".
func (d *Draft) Correct(field, value string) error {
	if field == "account" {
		d.account = value
		return nil
	}
	place, name, numbered := strings.Cut(field, ".")
	if !numbered {
		place, name = "1", field
	}
	at, _ := strconv.Atoi(place)
	target := d.Document.Fields(at - 1)[name]
	switch {
	case name == "fees" && at >= 1 && at <= len(d.Document.Trades):
		d.Document.Trades[at-1].Fees = []string{value}
	case target == nil:
		return fmt.Errorf("draft %d has no field %q", d.ID, field)
	default:
		*target = value
	}
	return nil
}

// Sentence reads the draft out.
func (d *Draft) Sentence() string {
	readings := d.Readings
	if d.isChain() && len(readings) > 0 {
		readings = []string{fmt.Sprintf("a chain of %s on %s", wording.Count(len(readings)-1, "call"), readings[0])}
	}
	return strings.Join(slices.Concat([]string{fmt.Sprintf("Draft %d, copied by a model:", d.ID)}, readings, d.Problems, d.Doubts), " ")
}

// String is the draft in full.
func (d *Draft) String() string {
	advice := fmt.Sprintf("Check it against %s, then approve or discard draft %d.", d.Source, d.ID)
	if d.ID == 0 {
		advice = "This is a preview, so no draft was kept."
	}
	return strings.Join(slices.Concat([]string{fmt.Sprintf("Draft %d, copied by a model from %s", d.ID, d.Name)}, d.Readings, d.Problems, d.Doubts, []string{advice}), "\n  ")
}
