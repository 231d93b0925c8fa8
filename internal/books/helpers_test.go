package books_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/books/export"
	"outcry/internal/books/report"
	"outcry/internal/config"
	"outcry/internal/market"
)

// The tests take place on Monday 23 March 2026.
var today = market.NewDate(2026, time.March, 23)

const call = "KO 03/20/2026 70.00 C"

var coveredCall = []string{
	"2022-01-03 | Buy | KO | 200 | 50", "2024-01-03 | Buy | KO | 200 | 60", "2026-01-13 | Sell to Open | " + call + " | 2 | 1.10 | 1.32",
}

type fixture struct {
	*books.Books
	t    require.TestingT
	home config.Home
}

func open(t *testing.T) fixture { return openIn(t, t.TempDir()) }

func openIn(t testing.TB, folder string) fixture {
	home := config.HomeIn(folder, bookstest.Cache(t))
	require.NoError(t, os.MkdirAll(home.Inbox(), 0o700))
	b, err := books.Open(t.Context(), home, config.Defaults())
	require.NoError(t, err)
	t.Cleanup(func() { _ = b.Close() })
	b.Now = func() time.Time { return today.At(10, 0) }
	return fixture{b, t, home}
}

func (f fixture) file(name string, content []byte) string {
	path := filepath.Join(f.home.Data, name)
	require.NoError(f.t, os.WriteFile(path, content, 0o600))
	return path
}

func (f fixture) take(name string, content []byte) books.Report {
	outcome, err := f.Import(context.Background(), f.file(name, content), books.ImportOptions{})
	require.NoError(f.t, err)
	require.Equal(f.t, outcome.Rows, outcome.Added+outcome.Duplicates+outcome.Rejected)
	return outcome
}

func (f fixture) history(rows ...string) books.Report {
	return f.take("history.csv", bookstest.Schwab(rows...))
}

func (f fixture) view() *books.View {
	view, err := f.View(context.Background())
	require.NoError(f.t, err)
	return view
}

func (f fixture) export(format export.Format, selected report.Selection) string {
	sheets, err := f.Sheets(context.Background(), selected)
	require.NoError(f.t, err)
	var text strings.Builder
	require.NoError(f.t, export.Write(&text, format, sheets))
	return text.String()
}

// cells is everything that the books would export.
func (f fixture) cells() string { return f.export(export.Markdown, report.Selection{}) }

func (f fixture) undoAll() {
	for _, err := f.Undo(context.Background(), 0); err == nil; _, err = f.Undo(context.Background(), 0) {
	}
}

func alpaca(kind market.AccountKind, activities ...market.Activity) books.Alpaca {
	return books.Alpaca{Kind: kind, ID: "one", Activities: func(market.Date) ([]market.Activity, error) { return activities, nil }}
}
