package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/wording"
)

// Decision is a verdict with the rung that gave it.
type Decision struct {
	Symbol  string  `json:"symbol"`
	Verdict Verdict `json:"verdict"`
	// Order is the order for a BUY, and otherwise "none".
	Order string `json:"order"`
	// Shares is how many the verdict would buy or sell, which may be none.
	Shares decimal.Decimal `json:"shares"`
	Held   decimal.Decimal `json:"held"`
	Number int             `json:"rung_number"`
	Rung   Rung            `json:"rung"`
	// Values is what the rung read. For the last, it is what all the others read.
	Values  []Value `json:"values"`
	Example bool    `json:"example,omitempty"`
}

// Value is one fact as a rung saw it.
type Value struct {
	Name string `json:"name"`
	Text string `json:"value"`
}

// Decide climbs down the ladder. A fact that a rung needs and nobody has is an error.
func (l Ladder) Decide(thesis Thesis, now Market) (Decision, error) {
	if err := l.Check(thesis); err != nil {
		return Decision{}, err
	}
	known := facts{Market: now, thesis: thesis, defaults: l.defaults}
	decision := Decision{Symbol: thesis.Symbol, Order: "none", Held: now.Holding.Quantity, Example: thesis.Example}
	for i, rung := range l.rungs {
		decision.Number, decision.Rung, decision.Verdict = i+1, rung, rung.Verdict
		if rung.When == "" {
			break
		}
		var read []Value
		fired, err := holds(string(rung.When), known.off, func(name string) (any, error) {
			value, text, err := known.lookUp(name)
			read = appendNew(read, Value{Name: name, Text: text})
			return value, err
		})
		if err != nil {
			return Decision{}, fmt.Errorf("no verdict on %s: rung %d (%s) cannot be decided: %w", thesis.Symbol, i+1, rung.Name, err)
		}
		if fired {
			decision.Values = read
			break
		}
		decision.Values = appendNew(decision.Values, read...)
	}
	return decision.sized(known)
}

// Check refuses a trigger that no rung reads, which is most likely misspelt.
func (l Ladder) Check(thesis Thesis) error {
	for _, name := range thesis.front.Keys("triggers") {
		if !slices.Contains(l.names, name) && !thesis.Triggers[name].Off {
			return thesis.front.Errorf([]string{"triggers", name}, "no rung of the ladder reads the trigger %q", name)
		}
	}
	return nil
}

func appendNew(values []Value, more ...Value) []Value {
	for _, value := range more {
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func (d Decision) sized(known facts) (Decision, error) {
	long := decimal.Max(d.Held, decimal.Zero)
	switch d.Verdict {
	case Sell:
		d.Shares = long
	case Trim:
		d.Shares = known.thesis.Trim.Of(long).Floor()
	case Buy:
		if _, err := known.figure("price"); err != nil {
			return Decision{}, err
		}
		if d.Shares = known.thesis.Buy.count(known.Price, known.Equity); !d.Shares.IsPositive() {
			return Decision{}, fmt.Errorf("rung %d says BUY, but sizing.buy in the %s thesis is less than one share at %s", d.Number, d.Symbol, known.Price.Dollars())
		}
		d.Order = fmt.Sprintf("buy %s of %s", wording.Amount(d.Shares, "share"), d.Symbol)
	case Hold:
	}
	return d, nil
}

// String is the printed form, whose first two lines are fixed.
func (d Decision) String() string {
	text := fmt.Sprintf("VERDICT: %s\nORDER: %s\nRUNG: %d, %s", d.Verdict, d.Order, d.Number, d.Rung.Name)
	if d.Rung.When != "" {
		text += " (" + string(d.Rung.When) + ")"
	}
	text += "\nVALUES: " + d.values(" = ")
	if d.Example {
		text += "\nNOTE: this is the example thesis, with made-up figures"
	}
	return text
}

func (d Decision) values(link string) string {
	pairs := make([]string, len(d.Values))
	for i, value := range d.Values {
		pairs[i] = value.Name + link + value.Text
	}
	return strings.Join(pairs, ", ")
}

// Reasons is the rung's values, to be spoken.
func (d Decision) Reasons() string {
	return fmt.Sprintf("Rung %d, %s: %s.", d.Number, d.Rung.Name, strings.ReplaceAll(d.values(" is "), "_", " "))
}

// Spoken is the verdict and what acting on it would do.
func (d Decision) Spoken() string {
	text := fmt.Sprintf("%s: %s, because %s.", d.Symbol, strings.ToLower(string(d.Verdict)), d.Rung.Name)
	if d.Example {
		text = "By the example thesis, " + text
	}
	switch {
	case d.Verdict == Hold:
		return text
	case d.Verdict == Buy:
		return fmt.Sprintf("%s That would buy %s.", text, wording.Amount(d.Shares, "share"))
	case !d.Held.IsPositive():
		return text + " You hold no shares of it."
	case d.Shares.IsZero():
		return text + " The trim comes to less than one share."
	}
	return fmt.Sprintf("%s That would sell %s of your %s.", text, d.Shares, wording.Amount(d.Held, "share"))
}
