package books_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/books/export"
	"outcry/internal/books/pdf"
	"outcry/internal/books/report"
	"outcry/internal/market"
)

func TestOverlapsRepeatsAndOrderGiveTheSameBooks(t *testing.T) {
	f := open(t)
	rapid.Check(t, func(t *rapid.T) {
		f.t = t
		rows := bookstest.History(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, 60).Draw(t, "rows"), 2, 6)
		f.undoAll()
		require.Equal(t, len(rows), f.history(rows...).Added)
		whole := f.cells()
		f.undoAll()

		// One download ends at any row, and the next begins on or before that day.
		end := rapid.IntRange(1, len(rows)-1).Draw(t, "end")
		from := rows[rapid.IntRange(0, end).Draw(t, "from")][:len(time.DateOnly)]
		parts := [][]string{rows[:end], rows[slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, from) }):]}
		added := 0
		for _, part := range rapid.Permutation(append(parts, parts[0])).Draw(t, "order") {
			added += f.history(part...).Added
		}
		require.Equal(t, len(rows), added)
		require.Equal(t, whole, f.cells())
	})
}

const confirmation = "Apex Clearing Corporation\nACCOUNT NUMBER: 5AB-04321\n" +
	"YOU SOLD\t\t8ABCDE1\t01/13/26\t01/14/26\tCASH\t%d\t$1.10000\nCALL KO 03/20/26 70 COCA COLA\t\t\tOPEN CONTRACT\n\t\t\tNET AMOUNT\t$%d.00\nTag #: %s"

func TestOneTradeByAPIByCSVAndByPDFIsBookedOnce(t *testing.T) {
	f := open(t)
	fill := func(id string, contracts int64) market.Activity {
		return market.Activity{
			ID: id, Kind: market.ActivityFill, Date: market.NewDate(2026, 1, 13), Symbol: "KO260320C00070000",
			Quantity: decimal.New(-contracts, 0), Price: 110 * market.Cent,
		}
	}
	_, err := f.Sync(t.Context(), alpaca(market.Live, fill("a", 1), fill("b", 1), fill("c", 1)))
	require.NoError(t, err)
	for name, content := range map[string][]byte{
		"whole.csv":  bookstest.Schwab("2026-01-13 | Sell to Open | " + call + " | 3 | 1.10"),
		"first.pdf":  bookstest.PDF(fmt.Sprintf(confirmation, 1, 110, "A1")),
		"second.pdf": bookstest.PDF(fmt.Sprintf(confirmation, 2, 220, "A2")),
	} {
		outcome, err := f.Import(t.Context(), f.file(name, content), books.ImportOptions{Account: "Alpaca"})
		require.NoError(t, err)
		require.Equal(t, []int{0, 1}, []int{outcome.Added, outcome.Duplicates}, name)
	}
	trades := f.view().Real.Trades
	require.Len(t, trades, 1)
	require.Equal(t, "330", trades[0].Amount.String())
	require.Len(t, trades[0].Entry.Evidence, 6)
}

func TestEqualConfirmationsAreTwoFillsOnlyIfTheirNumbersDiffer(t *testing.T) {
	f := open(t)
	require.Equal(t, 1, f.take("a.txt", fmt.Appendf(nil, confirmation, 1, 110, "A1")).Added)
	require.Equal(t, 0, f.take("a.pdf", bookstest.PDF(fmt.Sprintf(confirmation, 1, 110, "A1"))).Added)
	require.Equal(t, 1, f.take("b.txt", fmt.Appendf(nil, confirmation, 1, 110, "A2")).Added)
}

func TestAccountsAreToldApartAndRecognisedUnderOtherNames(t *testing.T) {
	f := open(t)
	history := bookstest.Schwab(coveredCall...)
	f.take("Individual_XXX123_Transactions_1.csv", history)
	require.Equal(t, 3, f.take("Roth_IRA_XXX456_Transactions_1.csv", append(history, '\n')).Added, "the same trades in another account")
	f.undoAll()

	f.take("Individual_XXX123_Transactions_1.csv", history)
	require.Equal(t, 0, f.take("copy.csv", append(history, '\n')).Added)
	tracker := "Account,Call/Put,Underlying_Ticker,Action,Expiration_Date,Strike,Contracts,Premium_per_Contract,Trade_Date\nMain,Call,KO,STO,2026-03-20,70,2,1.1,2026-01-13\n"
	outcome := f.take("tracker.csv", []byte(tracker))
	require.Equal(t, "0 [Schwab 123]", fmt.Sprint(outcome.Added, outcome.Accounts))
}

func TestAnAccountSpelledTwoWaysIsOne(t *testing.T) {
	outcome := open(t).take("lots.csv", []byte("Account,Symbol,Shares,Acquired,Cost_Basis\nJoint,KO,1,2024-01-03,60\nJoint,F,1,2024-01-03,9\nJOINT.,T,1,2024-01-03,9\n"))
	require.Equal(t, "[Joint]", fmt.Sprint(outcome.Accounts))
}

func TestPreviewAndUndo(t *testing.T) {
	f := open(t)
	first := f.history(coveredCall[:2]...)
	before := f.cells()
	path := f.file("more.csv", bookstest.Schwab(coveredCall...))
	preview, err := f.Import(t.Context(), path, books.ImportOptions{Preview: true})
	require.NoError(t, err)
	require.Equal(t, []int{1, 2}, []int{preview.Added, preview.Duplicates})
	require.Equal(t, before, f.cells())

	f.history(coveredCall...)
	after := f.cells()
	require.NotEqual(t, before, after)
	undone, err := f.Undo(t.Context(), first.Import)
	require.NoError(t, err)
	require.Equal(t, after, f.cells(), "the second file tells of the same purchases")
	archived, err := os.ReadFile(undone.Archived)
	require.NoError(t, err)
	require.Equal(t, bookstest.Schwab(coveredCall[:2]...), archived)
}

func TestTheInbox(t *testing.T) {
	f := open(t)
	for name, content := range map[string][]byte{
		"../history.csv": bookstest.Schwab(coveredCall...), "notes.csv": []byte("hello"), "big.csv.crdownload": []byte("Date"),
		"other.pdf": bookstest.PDF("Another Broker, member SIPC, is pleased to confirm that you sold 2 KO calls at 1.10"),
	} {
		require.NoError(t, f.Drop(name, bytes.NewReader(content)))
	}
	outcomes, err := f.TakeInbox(t.Context(), books.ImportOptions{})
	require.NoError(t, err)
	require.Len(t, outcomes, 3)
	require.Equal(t, 3, outcomes[0].Added)
	require.Contains(t, outcomes[1].Error, "no header row")
	require.Contains(t, outcomes[2].Error, "no model is running")
	for _, name := range []string{"refused/notes.csv", "other.pdf", "big.csv.crdownload"} {
		require.FileExists(t, filepath.Join(f.home.Inbox(), name))
	}
	require.NoFileExists(t, filepath.Join(f.home.Inbox(), "history.csv"))
}

func TestBadPDFsAreRefusedByCause(t *testing.T) {
	f := open(t)
	good := bookstest.PDF(fmt.Sprintf(confirmation, 1, 110, "A1"))
	for want, content := range map[string][]byte{
		"locked with a password":   bookstest.LockedPDF("secret"),
		"cut off":                  good[:len(good)-40],
		"damaged":                  []byte("%PDF-1.4\nnothing\n%%EOF"),
		"over the limit of 25 MiB": append(good[:len(good):len(good)], make([]byte, pdf.MaxBytes)...),
		"101 pages":                bookstest.PDF(make([]string, pdf.MaxPages+1)...),
		"a scan of 3 pages":        bookstest.PDF("", "", ""),
	} {
		_, err := f.Import(t.Context(), f.file("bad.pdf", content), books.ImportOptions{})
		require.ErrorContains(t, err, "bad.pdf: ")
		require.ErrorContains(t, err, want)
	}
}

func TestAKillMidImportLosesAndDoublesNothing(t *testing.T) {
	if folder := os.Getenv("BOOKS_TO_KILL"); folder != "" {
		_, err := openIn(t, folder).TakeInbox(t.Context(), books.ImportOptions{})
		require.NoError(t, err)
		return
	}
	history := bookstest.Schwab(bookstest.History(1, 12_000, 40, 30)...)
	clean := open(t)
	clean.take("history.csv", history)
	want := clean.export(export.CSV, report.Selection{})

	size := func(path string) int64 {
		if info, err := os.Stat(path); err == nil {
			return info.Size()
		}
		return 0
	}
	for moment, reached := range map[string]func(folder string) bool{
		"archiving": func(folder string) bool { return size(filepath.Join(folder, "archive")) > 0 },
		"writing":   func(folder string) bool { return size(filepath.Join(folder, "books.db-wal")) > 200_000 },
		"clearing":  func(folder string) bool { return size(filepath.Join(folder, "inbox", "history.csv")) == 0 },
	} {
		f := open(t)
		require.NoError(t, f.Drop("history.csv", bytes.NewReader(history)))
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "BOOKS_TO_KILL="+f.home.Data)
		require.NoError(t, child.Start())
		require.Eventually(t, func() bool { return reached(f.home.Data) }, time.Minute, 200*time.Microsecond, moment)
		_, _ = child.Process.Kill(), child.Wait()

		if len(f.view().Real.Trades) > 0 {
			require.Equal(t, want, f.export(export.CSV, report.Selection{}), moment)
		}
		_, err := f.TakeInbox(t.Context(), books.ImportOptions{})
		require.NoError(t, err)
		require.Equal(t, want, f.export(export.CSV, report.Selection{}), moment)
	}
}
