package books_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"outcry/internal/books/bookstest"
	"outcry/internal/books/export"
	"outcry/internal/books/report"
)

const trackerHeader = "Trade_ID,Action_ID,Account,Call/Put,Underlying_Ticker,Option_Symbol,Action_(STO/BTC/Expire/Assign),Expiration_Date,Strike," +
	"Contracts,Premium_per_Contract,Delta,IV30,Fees_per_Contract,Net_Cash,Trade_Date,Settle_Date,Broker_Confirmation,Linked_Lot_ID," +
	"Assign_Quantity_Shares,Assign_Effective_Sale_Price_(Strike+Premium),Assign_Total_Proceeds,Assign_Fees_(USD)," +
	"Assign_Delivered_Lot_Basis_Per_Share,Assign_Realized_Gain_Loss_Per_Share,Assign_Gain_(LT/ST),Notes\n"

const notAssigned = "N/A,N/A,N/A,N/A,N/A,N/A,N/A"

func TestTheTrackersCells(t *testing.T) {
	f := open(t)
	f.history("2022-01-03 | Buy | KO | 100 | 50", "2026-01-05 | Buy | KO | 200 | 60", "2026-01-13 | Sell to Open | "+call+" | 3 | 1.10 | 1.98",
		"2026-02-02 | Buy to Close | "+call+" | 1 | 0.50 | 0.66", "2026-03-20 | Assigned | "+call+" | 2", "2026-03-20 | Sell | KO | 200 | 70 | 0.40")
	const option = "Schwab,Call,KO,KO260320C00070000,"
	require.Equal(t, trackerHeader+
		"TRD-20260113-001,ACT-20260113-001,"+option+"STO,2026-03-20,70,3,1.1,N/A,N/A,0.66,328.02,2026-01-13,2026-01-14,N/A,LOT-20220103-001; LOT-20260105-001,"+notAssigned+",\n"+
		"TRD-20260202-001,ACT-20260202-001,"+option+"BTC,2026-03-20,70,1,0.5,N/A,N/A,0.66,-50.66,2026-02-02,2026-02-03,N/A,TRD-20260113-001,"+notAssigned+",\n"+
		"TRD-20260320-001,ACT-20260320-001,"+option+"Assign,2026-03-20,70,1,0,N/A,N/A,0,0,2026-03-20,2026-03-23,N/A,LOT-20220103-001,100,71.1,7109.14,0.2,50,21.0914,LT,\n"+
		"TRD-20260320-001,ACT-20260320-001,"+option+"Assign,2026-03-20,70,1,0,N/A,N/A,0,0,2026-03-20,2026-03-23,N/A,LOT-20260105-001,100,71.1,7109.14,0.2,60,11.0914,ST,\n",
		f.export(export.CSV, report.Selection{}))
	require.Equal(t, `Account,Part,Description,Date_Acquired,Date_Sold,Proceeds,Cost_Basis,Code,Adjustment,Gain_Loss,Term,Notes
Schwab,I (short-term),"1 KO 2026-03-20 70 call, short",2026-01-13,2026-02-02,109.34,50.66,,0,58.68,ST,
Schwab,I (short-term),100 sh. KO,2026-01-05,2026-03-20,7109.14,6000,,0,1109.14,ST,
Schwab,II (long-term),100 sh. KO,2022-01-03,2026-03-20,7109.14,5000,,0,2109.14,LT,
`, f.export(export.CSV, report.Selection{Year: 2026}))
}

func TestATrackerComesBackAsItWentIn(t *testing.T) {
	tracker := trackerHeader +
		"TRD-20260113-007,A-1,Joint,Call,KO,KO260320C00070000,STO,2026-03-20,70,10,1.1,0.31,0.22,0.665,1093.35,2026-01-13,2026-01-14,X99,MY-LOT," + notAssigned + ",'=1+1 | <b>\n" +
		"TRD-20260320-001,A-2,Joint,Call,KO,KO260320C00070000,Assign,2026-03-20,70,10,0,N/A,N/A,0,0,2026-03-20,2026-03-23,N/A,MY-LOT,1000,71.1,71088.35,5,41.5,29.58835,LT,\n"
	f := open(t)
	f.take("tracker.csv", []byte(tracker))
	require.Equal(t, tracker, f.export(export.CSV, report.Selection{}))
	require.Contains(t, f.cells(), `=1+1 \| \<b>`)
	require.Equal(t, "29588.35", report.IncomeOf(f.view().Real, report.Selection{}).Gains.LongTerm.String())
}

func TestAWorkbookHasTypedCellsAndAddsNothingWhenImportedAgain(t *testing.T) {
	f := open(t)
	f.history(bookstest.History(7, 400, 3, 3)...)
	before, path := f.export(export.CSV, report.Selection{}), filepath.Join(f.home.Data, "books.xlsx")
	lots := report.LotsOf(f.view().Real.Holdings, today).String()
	sheets, err := f.Sheets(t.Context(), report.Selection{})
	require.NoError(t, err)
	require.NoError(t, f.WriteExport(t.Context(), path, export.XLSX, sheets))

	book, err := excelize.OpenFile(path)
	require.NoError(t, err)
	require.Equal(t, []string{"Trades", "Lots", "Summary", "Other"}, book.GetSheetList())
	for cell, want := range map[string]excelize.CellType{"A2": excelize.CellTypeInlineString, "H2": excelize.CellTypeUnset, "O2": excelize.CellTypeUnset} {
		kind, _ := book.GetCellType("Trades", cell)
		require.Equal(t, want, kind, cell)
	}
	shown, _ := book.GetCellValue("Trades", "P2")
	require.Equal(t, "2012-01-03", shown)

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Zero(t, f.take("again.xlsx", content).Rejected)
	require.Equal(t, before, f.export(export.CSV, report.Selection{}))
	require.Equal(t, lots, report.LotsOf(f.view().Real.Holdings, today).String())

	// In empty books it gives the same trades and the same shares.
	elsewhere := open(t)
	elsewhere.take("books.xlsx", content)
	rounded := func(text string) [][]string {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		require.NoError(t, err)
		for _, row := range rows {
			for at, cell := range row {
				if number, err := decimal.NewFromString(cell); err == nil {
					row[at] = number.StringFixed(3)
				}
			}
		}
		return rows
	}
	require.Equal(t, rounded(before), rounded(elsewhere.export(export.CSV, report.Selection{})))
	for at, stock := range report.LotsOf(elsewhere.view().Real.Holdings, today).Stocks {
		require.Equal(t, report.LotsOf(f.view().Real.Holdings, today).Stocks[at].Shares.String(), stock.Shares.String())
	}
}

func TestAnExportNeverWritesOverTheUsersOwnFile(t *testing.T) {
	f := open(t)
	path := filepath.Join(f.home.Data, "books.csv")
	write := func() error {
		sheets, err := f.Sheets(t.Context(), report.Selection{})
		require.NoError(t, err)
		return f.WriteExport(t.Context(), path, export.CSV, sheets)
	}
	require.NoError(t, write())
	f.history(coveredCall...)
	require.NoError(t, write())
	f.file("books.csv", []byte("my own work"))
	require.ErrorContains(t, write(), "not an unchanged export")
}
