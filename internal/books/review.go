package books

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/books/report"
	"outcry/internal/market"
)

// Intake is what a review or a suggestion found when it first took in the inbox.
type Intake struct {
	Inbox  []Report `json:"inbox"`
	Drafts []*Draft `json:"drafts"`
}

// TakeIn takes in the inbox, and finds the drafts that wait.
func (b *Books) TakeIn(ctx context.Context) (intake Intake, err error) {
	taken, err := b.TakeInbox(ctx, ImportOptions{})
	if intake.Inbox = append([]Report{}, taken...); err != nil {
		return intake, err
	}
	intake.Drafts, err = b.Drafts(ctx)
	return intake, err
}

// Lines tell of each file, with Report.String or Report.Sentence, and name the drafts.
func (i Intake) Lines(tell func(Report) string) (lines []string) {
	for _, outcome := range i.Inbox {
		lines = append(lines, tell(outcome))
	}
	for _, d := range i.Drafts {
		if !slices.ContainsFunc(i.Inbox, func(r Report) bool { return r.Draft != nil && r.Draft.ID == d.ID }) {
			lines = append(lines, fmt.Sprintf("Draft %d, from %s, is waiting and is not in the books.", d.ID, d.Name))
		}
	}
	return lines
}

// DescribeDrafts tells of each draft, with Draft.String or Draft.Sentence.
func DescribeDrafts(drafts []*Draft, tell func(*Draft) string) string {
	if len(drafts) == 0 {
		return "No draft is waiting."
	}
	texts := make([]string, len(drafts))
	for at, d := range drafts {
		texts[at] = tell(d)
	}
	return strings.Join(texts, "\n")
}

// Review is a review of the books, brought up to date.
type Review struct {
	Intake
	report.Review
	// Simulated is the premium of the practice and paper accounts, which is no part of Income.
	Simulated report.Premium `json:"simulated_premium"`
}

// Review takes in the inbox and reviews the selected holdings. With no year
// selected, the income is this year's. The practice market may be ahead of the calendar.
func (b *Books) Review(ctx context.Context, selected report.Selection, simulatedToday market.Date) (Review, error) {
	intake, err := b.TakeIn(ctx)
	if err != nil {
		return Review{}, err
	}
	view, err := b.View(ctx)
	if err != nil {
		return Review{}, err
	}
	if selected.Year == 0 {
		selected.Year, _, _ = b.Today().Parts()
	}
	review, simulated := report.ReviewOf(view.Real, selected, b.Today()), report.ReviewOf(view.Simulated, selected, simulatedToday)
	review.Written, review.Stocks = append(review.Written, simulated.Written...), append(review.Stocks, simulated.Stocks...)
	return Review{intake, review, simulated.Income.Premium}, nil
}

// Around puts what the inbox held before some part of the review, and simulated premium after it.
func (r Review) Around(text string, tell func(Report) string) string {
	lines := append(r.Lines(tell), text)
	if !r.Simulated.Collected.IsZero() {
		lines = append(lines, fmt.Sprintf("Practice and paper trades, counted apart, netted %s of premium.", market.Dollars(r.Simulated.Net)))
	}
	return strings.Join(lines, "\n")
}

func (r Review) String() string { return r.Around(r.Review.String(), Report.String) }
