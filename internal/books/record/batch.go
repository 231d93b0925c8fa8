package record

import "github.com/shopspring/decimal"

// Batch is what was read from one file.
type Batch struct {
	Format  string   `json:"format"`
	Origin  Origin   `json:"-"`
	Records []Record `json:"-"`
	// Rows and the sums are the file's own, rejected rows included, to set beside the broker's.
	Rows       int             `json:"rows"`
	OptionRows int             `json:"option_rows"`
	OptionCash decimal.Decimal `json:"option_cash"`
	Cash       decimal.Decimal `json:"cash"`
	Rejections []Remark        `json:"rejections,omitempty"`
	// SetAside names the rows that are kept, but have no lots.
	SetAside []Remark `json:"set_aside,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Add takes in a row, or its rejection if there is a problem.
func (b *Batch) Add(row Record, problem error) {
	if problem == nil {
		b.Records = append(b.Records, row)
	} else {
		b.Rejections = append(b.Rejections, Remark{row.Line, problem.Error()})
	}
	if row.Supports() && problem == nil {
		return
	}
	b.Rows, b.Cash = b.Rows+1, b.Cash.Add(row.Amount)
	if row.IsOption() {
		b.OptionRows, b.OptionCash = b.OptionRows+1, b.OptionCash.Add(row.Amount)
	}
}
