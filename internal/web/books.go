package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/shopspring/decimal"

	"outcry/internal/books"
	"outcry/internal/books/export"
	"outcry/internal/books/report"
	"outcry/internal/dialog"
	"outcry/internal/market"
)

// rowsShown bounds each table of the books. The export has every row.
const rowsShown = 100

var errNoBooks = errors.New("the books could not be opened")

// booksView is what the page of the books is narrowed to.
type booksView struct {
	Symbol string
	Year   int
}

type booksFigures struct {
	report.Review
	Lots []report.Lot
	// Hidden counts the rows beyond rowsShown.
	Hidden int
	Drafts []*books.Draft
	// BestMonth scales the bars of the income.
	BestMonth decimal.Decimal
}

type booksPage struct {
	booksView
	*booksFigures
	Years   []choice
	Forms   []draftForm
	Problem error
}

func (s *Server) loadBooks(narrowed booksView) (*booksFigures, error) {
	ctx := context.Background()
	view, err := s.Books.View(ctx)
	if err != nil {
		return nil, err
	}
	today, holdings := s.Books.Today(), view.Holdings(report.Selection{Symbol: narrowed.Symbol})
	figures := &booksFigures{Review: report.ReviewOf(view.Real, report.Selection{Symbol: narrowed.Symbol, Year: narrowed.Year}, today)}
	figures.Lots = firstRows(report.LotsOf(holdings, today).Lots, &figures.Hidden)
	simulated := report.WrittenIn(report.Selection{Symbol: narrowed.Symbol}.Of(view.Simulated.Holdings), market.DateOf(s.Snapshot().Clock.Now))
	figures.Written = firstRows(append(figures.Written, simulated...), &figures.Hidden)
	figures.Flags, figures.Income.ByName = firstRows(figures.Flags, &figures.Hidden), firstRows(figures.Income.ByName, &figures.Hidden)
	for _, month := range figures.Income.ByMonth {
		figures.BestMonth = decimal.Max(figures.BestMonth, month.Net)
	}
	figures.Drafts, err = s.Books.Drafts(ctx)
	return figures, err
}

func firstRows[T any](rows []T, hidden *int) []T {
	*hidden += max(len(rows)-rowsShown, 0)
	return rows[:min(len(rows), rowsShown)]
}

func yearOf(text string) (int, error) {
	year, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil || year != 0 && (year < 1970 || year > 9999) {
		return 0, mistake("a year is four digits, such as 2026")
	}
	return year, nil
}

func (s *Server) booksPage(_ context.Context, asked visit) (_ page, err error) {
	if s.Books == nil {
		return page{}, errNoBooks
	}
	var shown booksPage
	if shown.Year, err = yearOf(asked.Get("year")); err == nil && asked.Get("symbol") != "" {
		shown.Symbol, err = s.symbolOf(asked.Get("symbol"))
	}
	if err != nil {
		return page{}, err
	}
	thisYear, _, _ := s.Books.Today().Parts()
	shown.Year = cmp.Or(shown.Year, thisYear)
	for year := thisYear - 2; year <= thisYear; year++ {
		shown.Years = append(shown.Years, choice{strconv.Itoa(year), "/books?year=" + strconv.Itoa(year) + "&symbol=" + shown.Symbol, year == shown.Year})
	}
	figures := s.sources.books.Peek(shown.booksView)
	if shown.booksFigures, shown.Problem = figures.Value, figures.Err; figures.Known {
		for _, draft := range shown.Drafts[:min(len(shown.Drafts), draftsShown)] {
			shown.Forms = append(shown.Forms, s.formFor(draft))
		}
	}
	return page{"books", shown}, nil
}

// Known is false until the books have been worked out.
func (b booksPage) Known() bool { return b.booksFigures != nil }

func (s *Server) exportBooks(w http.ResponseWriter, r *http.Request) error {
	if s.Books == nil {
		return errNoBooks
	}
	year, err := yearOf(r.URL.Query().Get("year"))
	if err != nil {
		return err
	}
	sheets, err := s.Books.Sheets(r.Context(), report.Selection{Year: year})
	if err != nil {
		return err
	}
	var workbook bytes.Buffer
	if err := export.Write(&workbook, export.XLSX, sheets); err != nil {
		return err
	}
	attach(w, export.FileName(year))
	_, err = workbook.WriteTo(w)
	return err
}

func (s *Server) dropFiles(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 2*books.MaxFileBytes)
	dropped, err := s.fillInbox(r)
	if dropped > 0 {
		err = errors.Join(err, s.turn(r, dialog.Input{Text: "check the inbox"}))
	} else if err == nil {
		err = mistake("no file was chosen")
	}
	finish(w, err)
}

func (s *Server) fillInbox(r *http.Request) (dropped int, err error) {
	if s.Books == nil {
		return 0, errNoBooks
	}
	parts, err := r.MultipartReader()
	if err != nil {
		return 0, mistake("the upload cannot be read: " + err.Error())
	}
	for {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return dropped, nil
		case err != nil:
			return dropped, mistake("the upload cannot be read: " + err.Error())
		case part.FileName() == "":
			continue
		}
		if err := s.Books.Drop(part.FileName(), part); err != nil {
			return dropped, mistake(err.Error())
		}
		dropped++
	}
}
