package ledger_test

import (
	"os"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/books/bookstest"
	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/testenv"
)

var threeLots = []string{"2022-01-03 | Buy | XYZ | 100 | 20", "2023-01-03 | Buy | XYZ | 100 | 30", "2025-01-03 | Buy | XYZ | 100 | 45"}

const march50, march55 = "XYZ 03/21/2025 50.00 C", "XYZ 03/21/2025 55.00 C"

func TestReplay(t *testing.T) {
	with := func(rows ...string) []string { return append(threeLots[:3:3], rows...) }
	for _, c := range []struct {
		name              string
		rows, sales, lots []string
	}{
		{"a call reserves the long-term lot of highest basis",
			with("2025-02-03 | Sell to Open | " + march50 + " | 1 | 1"), nil,
			[]string{"100 XYZ 2022-01-03 2000", "100 XYZ 2023-01-03 3000 R100", "100 XYZ 2025-01-03 4500", "1 XYZ250321C00050000 2025-02-03 100"}},
		{"no share covers two calls",
			[]string{threeLots[0], "2025-02-03 | Sell to Open | " + march50 + " | 1 | 1", "2025-02-04 | Sell to Open | " + march55 + " | 1 | 1"}, nil,
			[]string{"100 XYZ 2022-01-03 2000 R100", "1 XYZ250321C00050000 2025-02-03 100", "1 XYZ250321C00055000 2025-02-04 100"}},
		{"a partial close frees its shares and takes its share of the premium",
			with("2025-02-03 | Sell to Open | "+march50+" | 3 | 1 | 2", "2025-02-10 | Buy to Close | "+march50+" | 2 | 0.25"),
			[]string{"2 XYZ250321C00050000 148.666667 ST"},
			[]string{"100 XYZ 2022-01-03 2000", "100 XYZ 2023-01-03 3000 R100", "100 XYZ 2025-01-03 4500", "1 XYZ250321C00050000 2025-02-03 99.333333"}},
		{"puts sold at two prices and assigned in two batches keep their own premiums",
			[]string{
				"2025-02-03 | Sell to Open | XYZ 03/21/2025 40.00 P | 1 | 1", "2025-02-04 | Sell to Open | XYZ 03/21/2025 40.00 P | 1 | 2",
				"2025-03-10 | Assigned | XYZ 03/21/2025 40.00 P | 1", "2025-03-10 | Buy | XYZ | 100 | 40",
				"2025-03-12 | Assigned | XYZ 03/21/2025 40.00 P | 1", "2025-03-12 | Buy | XYZ | 100 | 40",
			}, nil, []string{"100 XYZ 2025-03-10 3900", "100 XYZ 2025-03-12 3800"}},
		{"an exercised call joins the basis of its shares",
			[]string{"2025-02-03 | Buy to Open | " + march50 + " | 1 | 2", "2025-03-21 | Exchange or Exercise | " + march50 + " | -1", "2025-03-24 | Buy | XYZ | 100 | 50"},
			nil, []string{"100 XYZ 2025-03-21 5200"}},
		{"a sale from before the history gets no basis, and no later purchase gives it one",
			[]string{"2025-02-03 | Sell | XYZ | 100 | 50", "2025-02-04 | Buy | XYZ | 100 | 49"},
			[]string{"100 XYZ unknown"}, []string{"100 XYZ 2025-02-04 4900"}},
		{"a short sale", []string{"2023-02-03 | Sell Short | XYZ | 100 | 50", "2025-02-04 | Buy | XYZ | 100 | 49"}, []string{"100 XYZ 100 ST"}, nil},
		{"a cancelled trade never happened",
			[]string{threeLots[0], "2025-02-03 | Sell | XYZ | 100 | 50", "2025-02-04 | Cancel Sell | XYZ | 100 | 50 | | -$5000"}, nil, []string{"100 XYZ 2022-01-03 2000"}},
		{"a whole split multiplies the contracts",
			[]string{threeLots[0], "2025-02-03 | Sell to Open | " + march50 + " | 1 | 1", "2025-02-10 | Stock Split | XYZ | 100"}, nil,
			[]string{"200 XYZ 2022-01-03 2000 R200", "2 XYZ250321C00025000 2025-02-03 100"}},
		{"the broker's own row for the option is not applied twice",
			[]string{threeLots[0], "2025-02-03 | Sell to Open | " + march50 + " | 1 | 1", "2025-02-10 | Stock Split | XYZ | 200", "2025-02-10 | Options Frwd Split | XYZ 03/21/2025 16.67 C | -2"}, nil,
			[]string{"300 XYZ 2022-01-03 2000 R300", "3 XYZ250321C00016670 2025-02-03 100"}},
		{"3-for-2 leaves one contract for 150 shares",
			[]string{threeLots[0], "2025-02-03 | Sell to Open | XYZ 03/21/2025 60.00 C | 1 | 1", "2025-02-10 | Stock Split | XYZ | 50",
				"2025-03-21 | Assigned | XYZ1 03/21/2025 40.00 C | 1", "2025-03-21 | Sell | XYZ | 150 | 40"},
			[]string{"150 XYZ 4100 LT"}, nil},
		{"1-for-10 delivers 10 shares for the same cash",
			[]string{threeLots[0], "2025-02-03 | Sell to Open | " + march50 + " | 1 | 1", "2025-02-10 | Reverse Split | 12345A678 | -100", "2025-02-10 | Reverse Split | XYZ | 10",
				"2025-03-21 | Assigned | XYZ1 03/21/2025 50.00 C | 1", "2025-03-21 | Sell | XYZ | 10 | 500"},
			[]string{"10 XYZ 3100 LT"}, nil},
		{"cash in lieu sells the fraction",
			[]string{"2025-01-03 | Buy | XYZ | 39 | 10", "2025-02-10 | Reverse Split | 12345A678 | -39", "2025-02-10 | Reverse Split | XYZ | 7", "2025-02-11 | Cash In Lieu | XYZ | | | | $44"},
			[]string{"0.8 XYZ 4 ST"}, []string{"7 XYZ 2025-01-03 350"}},
		{"a contract renamed with no row still closes",
			[]string{"2025-02-03 | Sell to Open | " + march50 + " | 1 | 1", "2025-03-03 | Buy to Close | XYZ1 03/21/2025 50.00 C | 1 | 0.1"},
			[]string{"1 XYZ1250321C00050000 90 ST"}, nil},
		{"a change of symbol keeps the lot",
			[]string{threeLots[0], "2025-02-10 | Name Change | XYZ | -100", "2025-02-10 | Name Change | NEW | 100"}, nil, []string{"100 NEW 2022-01-03 2000"}},
		{"a cash merger is a sale", []string{threeLots[0], "2025-02-10 | Cash Merger | XYZ | -100 | | | $3000"}, []string{"100 XYZ 1000 LT"}, nil},
		{"so is one whose cash has a row of its own",
			[]string{threeLots[0], "2025-02-10 | Cash Merger | XYZ | | | | $3000", "2025-02-10 | Cash Merger Adj | XYZ | -100"}, []string{"100 XYZ 1000 LT"}, nil},
		{"an assignment whose settlement is missing has no known result",
			[]string{"2025-02-03 | Sell to Open | SPX 03/21/2025 6000.00 C | 1 | 10", "2025-03-21 | Assigned | SPX 03/21/2025 6000.00 C | 1"},
			[]string{"1 SPX250321C06000000 unknown"}, nil},
		{"an index option moves no shares",
			[]string{"2025-02-03 | Sell to Open | SPX 03/21/2025 6000.00 C | 1 | 10", "2025-03-21 | Assigned | SPX 03/21/2025 6000.00 C | 1 | | | -$1500"},
			[]string{"1 SPX250321C06000000 -500 60/40"}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := replay(schwab(t, c.rows...))
			require.Equal(t, c.sales, sales(l))
			require.Equal(t, c.lots, lots(l))
		})
	}
}

func TestTheIntendedLotIsKeptApartFromTheDelivered(t *testing.T) {
	history := schwab(t, append(threeLots[:3:3], "2025-02-03 | Sell to Open | "+march50+" | 1 | 1",
		"03/24/2025 as of 03/21/2025 | Assigned | "+march50+" | 1", "03/24/2025 as of 03/21/2025 | Sell | XYZ | 100 | 50")...)
	l := replay(history)
	assigned := l.Trades[len(l.Trades)-2].Delivery
	require.Equal(t, []string{"LOT-20230103-001", "LOT-20220103-001"}, []string{assigned.Intended[0].LotID, assigned.Sales[0].LotID})
	require.False(t, assigned.AsIntended())

	realised := source(t, "gains.csv", []byte("Symbol,Closed Date,Opened Date,Quantity,Proceeds,Cost Basis (CB)\nXYZ,03/21/2025,01/03/2023,100,$5100,$3000\n"))
	require.Equal(t, []string{"100 XYZ 2100 LT"}, sales(replay(history, realised)))
}

func TestTheWheelRunsFromThePutUntilTheSharesGo(t *testing.T) {
	rows := []string{
		"2025-01-06 | Sell to Open | XYZ 01/17/2025 40.00 P | 1 | 1", "2025-01-17 | Assigned | XYZ 01/17/2025 40.00 P | 1", "2025-01-17 | Buy | XYZ | 100 | 40",
		"2025-01-21 | Sell to Open | XYZ 02/21/2025 45.00 C | 1 | 2", "2025-02-21 | Expired | XYZ 02/21/2025 45.00 C | 1",
		"2025-02-24 | Sell to Open | " + march50 + " | 1 | 0.5",
	}
	totals := replay(schwab(t, rows...)).Holdings[0].Totals()
	require.Equal(t, []string{"39", "36.5"}, []string{totals.Basis.Decimal.String(), totals.CostAfterPremiums.Decimal.String()})

	l := replay(schwab(t, append(rows, "2025-03-21 | Assigned | "+march50+" | 1", "2025-03-21 | Sell | XYZ | 100 | 50", "2025-06-02 | Buy | XYZ | 100 | 48")...))
	require.Equal(t, []string{"350", "1000"}, []string{l.Wheels[0].Premium.String(), l.Wheels[0].ShareGain.String()})
	require.Equal(t, "48", l.Holdings[0].Totals().CostAfterPremiums.Decimal.String())
}

func TestOpeningLots(t *testing.T) {
	sheet := func(text string) *record.Source { return source(t, "lots.csv", []byte(text)) }
	simple := "Ticker,Shares,Purchase Date,Cost Per Share\nXYZ,100,2022-01-03,20\n"
	want := []string{"100 XYZ 2022-01-03 2000"}
	require.Equal(t, want, lots(replay(sheet(simple), schwab(t, threeLots[0]))), "a lot that the history also shows")
	require.Equal(t, want, lots(replay(sheet(simple), schwab(t, "2025-01-06 | Security Transfer | XYZ | 100"))), "shares that arrived without a basis")

	// The shares sold before a dated statement are not the ones that it lists.
	l := replay(sheet("Symbol,Shares,Acquired,Cost_Basis,As_Of\nXYZ,100,2022-01-03,2000,2025-06-02\n"), schwab(t, "2025-02-03 | Sell | XYZ | 100 | 50"))
	require.Equal(t, want, lots(l))
	require.Equal(t, []string{"100 XYZ unknown"}, sales(l))
}

func TestLotsFollowATransferBetweenAccounts(t *testing.T) {
	l := replay(in("Old", schwab(t, threeLots[0], "2025-01-06 | Security Transfer | XYZ | -100")), in("New", schwab(t, "2025-01-08 | Security Transfer | XYZ | 100")))
	require.Equal(t, []string{"100 XYZ 2022-01-03 2000"}, lots(l))
	require.Equal(t, record.Account("New"), l.Holdings[0].Account)
}

func TestGapsAreFlagged(t *testing.T) {
	l := replay(schwab(t, "2025-02-03 | Buy to Close | "+march55+" | 1 | 1", "2025-02-03 | Sell to Open | "+march50+" | 1 | 1"))
	require.Len(t, l.FlagsOn(day("2025-03-21")), 1)
	flags := l.FlagsOn(day("2025-03-24"))
	require.Equal(t, []ledger.FlagKind{ledger.MidPosition, ledger.OpenAfterExpiry}, []ledger.FlagKind{flags[0].Kind, flags[1].Kind})
}

func TestGainsThatBrokersStateThemselves(t *testing.T) {
	sample := func(name string) *record.Source {
		content, err := os.ReadFile(testenv.Data(t, "brokers/"+name))
		require.NoError(t, err)
		return source(t, name, content)
	}
	require.Equal(t, []string{"100 NVDA 15222.70041 LT", "100 NVDA 17085.70471 LT", "100 ARKK 4302.62916 LT", "200 SOFI 4097.11392 LT"},
		sales(replay(sample("ibkr/activity_covered_calls_assigned.csv"))))
	require.Contains(t, sales(replay(sample("schwab/covered_call_assigned.csv"))), "500 DELL -4879.89 LT")

	history, realised := sample("schwab/history_2026_large.csv"), sample("schwab/realized_lots.csv")
	require.Subset(t, sales(replay(history)), []string{"100 WRD 24.3 ST", "1 CRCL260618C00150000 -130.33 ST"})
	stated := []string{"100 WRD 24.3 ST", "1 CRCL260618C00150000 -130.33 ST W130.33"}
	require.ElementsMatch(t, stated, sales(replay(realised)))
	require.Subset(t, sales(replay(history, realised)), stated)
	require.Len(t, replay(history, realised).Sales, len(replay(history).Sales))

	// Six years with splits, mergers and changes of symbol leave nothing unexplained.
	require.Empty(t, replay(sample("tastytrade/history_2018_2024.csv")).Flags)
}

func TestSharesAndCashAreConserved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := bookstest.History(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 250).Draw(t, "rows"), rapid.IntRange(1, 3).Draw(t, "stocks"), 4)
		history := schwab(t, append(rows, "2020-01-02 | Credit Interest | | | | | $1")...)
		l := replay(history)
		if len(l.Flags) > 0 {
			t.Fatalf("a complete history was flagged: %v", l.Flags)
		}
		var cash decimal.Decimal
		shares := map[string]decimal.Decimal{}
		for _, trade := range l.Trades {
			cash = cash.Add(trade.Amount)
		}
		for _, row := range history.Records {
			if row.Kind == record.Trade && !row.IsOption() {
				shares[row.Symbol] = shares[row.Symbol].Add(row.Quantity)
			}
		}
		// Only a history cut between an assignment and its shares has a delivery with no row.
		if last := history.Records[len(rows)-1]; last.Kind == record.Assign {
			return
		}
		var explained, stated decimal.Decimal
		for _, row := range history.Records[:len(rows)] {
			stated = stated.Add(row.Amount)
		}
		for _, sale := range l.Sales {
			explained = explained.Add(sale.TaxableGain().Decimal)
		}
		for _, h := range l.Holdings {
			covered := map[*ledger.Lot]decimal.Decimal{}
			for _, option := range h.Options {
				explained = explained.Add(option.Basis.Decimal)
				require.False(t, option.Uncovered().IsNegative())
				if option.Standing != "" && option.Uncovered().IsPositive() {
					require.True(t, h.Totals().Free.IsZero(), "a call lacks shares that are free")
				}
				for _, reservation := range option.Cover {
					covered[reservation.Lot()] = covered[reservation.Lot()].Add(reservation.Shares)
				}
			}
			for _, lot := range h.Lots {
				explained, shares[h.Symbol] = explained.Sub(lot.Basis.Decimal), shares[h.Symbol].Sub(lot.Quantity)
				require.True(t, covered[lot].Equal(lot.Reserved) && !lot.Free().IsNegative(), "%+v", lot)
				delete(covered, lot)
			}
			require.Empty(t, covered, "a call reserves a lot that has gone")
		}
		require.Equal(t, stated.String(), cash.String())
		require.Equal(t, stated.String(), explained.String())
		for symbol, left := range shares {
			require.True(t, left.IsZero(), "%s shares of %s are unaccounted for", left, symbol)
		}
	})
}
