package books

import (
	"fmt"
	"slices"
	"strings"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
	"outcry/internal/wording"
)

// Report says what became of each row of a file: Rows is Added plus Duplicates plus Rejected.
type Report struct {
	File string `json:"file"`
	// Import is the number to undo it by.
	Import  int64 `json:"import,omitempty"`
	Preview bool  `json:"preview,omitempty"`
	record.Batch
	Added      int              `json:"added"`
	Duplicates int              `json:"duplicates"`
	Rejected   int              `json:"rejected"`
	Accounts   []record.Account `json:"accounts,omitempty"`
	// Alerts cannot wait, such as an assignment whose lot can still be chosen.
	Alerts []string `json:"alerts,omitempty"`
	// Draft is set when a model read the file, and nothing was booked.
	Draft *Draft `json:"draft,omitempty"`
	// Error is why a file in the inbox was refused.
	Error string `json:"error,omitempty"`
}

func (r *Report) count(entries []*record.Entry, source *record.Source) {
	spoken := 0
	for _, entry := range entries {
		own := 0
		for _, row := range entry.Evidence {
			if row.Source == source {
				own++
			}
		}
		if own == 0 || entry.Supports() {
			continue
		}
		if own == len(entry.Evidence) {
			r.Added++
		} else if entry.Evidence[len(entry.Evidence)-1].Source.Origin == record.FromUser && source.Origin != record.FromUser {
			spoken++
		}
		if !slices.Contains(r.Accounts, entry.Account) {
			r.Accounts = append(r.Accounts, entry.Account)
		}
	}
	slices.Sort(r.Accounts)
	r.Duplicates = r.Rows - r.Rejected - r.Added
	if spoken > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("It confirms %s that you told me of.", wording.Count(spoken, "trade")))
	}
}

func (r *Report) advise(view *View, source *record.Source, today market.Date) {
	for _, t := range view.Real.Trades {
		if alert := report.LotAlert(t, today); alert != "" && fromSource(t, source) {
			r.Alerts = append(r.Alerts, alert)
		}
	}
	flags := slices.DeleteFunc(view.Real.FlagsOn(today), func(flag ledger.Flag) bool { return !slices.Contains(r.Accounts, flag.Account) })
	if summary := report.FlagSummary(flags); summary != "" {
		r.Notes = append(r.Notes, summary)
	}
}

// Sentence is the outcome in brief, fit to speak.
func (r Report) Sentence() string {
	switch {
	case r.Error != "":
		return "Refused: " + r.Error + "."
	case r.Draft != nil:
		return r.Draft.Sentence()
	case r.Format == chainFormat || r.Format == "":
		return r.File + ": " + strings.Join(r.Notes, " ")
	}
	added := "added"
	if r.Preview {
		added = "would be added"
	}
	text := fmt.Sprintf("%s: %s, %d %s, %d already in the books, %d rejected.", r.Format, wording.Count(r.Rows, "row"), r.Added, added, r.Duplicates, r.Rejected)
	return strings.Join(append([]string{wording.Capital(text)}, r.Alerts...), " ")
}

// String is the outcome in full, with every row that was rejected or set aside.
func (r Report) String() string {
	if r.Error != "" || r.Format == chainFormat || r.Format == "" && r.Draft == nil {
		return r.Sentence()
	}
	if r.Draft != nil {
		return r.Draft.String()
	}
	heading := r.File
	if r.Import != 0 {
		heading += fmt.Sprintf(" (import %d)", r.Import)
	}
	lines := []string{heading, r.Sentence()}
	for _, account := range r.Accounts {
		lines = append(lines, "Account: "+string(account))
	}
	if r.OptionRows > 0 {
		lines = append(lines, fmt.Sprintf("Options: %s, net cash %s.", wording.Count(r.OptionRows, "row"), market.Dollars(r.OptionCash)))
	}
	place := map[bool]string{true: "trade", false: "row"}[r.Origin == record.FromConfirmation]
	for _, row := range r.Rejections {
		lines = append(lines, fmt.Sprintf("Rejected %s %d: %s.", place, row.Line, row.Reason))
	}
	for _, row := range r.SetAside {
		lines = append(lines, fmt.Sprintf("Kept outside the lots, %s %d: %s.", place, row.Line, row.Reason))
	}
	return strings.Join(append(lines, r.Notes...), "\n  ")
}
