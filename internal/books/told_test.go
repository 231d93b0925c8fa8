package books_test

import (
	"fmt"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/books"
	"outcry/internal/books/export"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
)

var assignedKO = books.Told{Account: "schwab", Kind: record.Assign, Symbol: "KO", Right: market.Call}

func gains(f fixture) (all []string) {
	for _, sale := range f.view().Real.Sales {
		all = append(all, fmt.Sprintf("%s %s %s", sale.Closed, sale.LotID, sale.Gain().Decimal))
	}
	return all
}

func TestASpokenAssignmentAlertsInTimeAndIsMatchedToTheImport(t *testing.T) {
	f := open(t)
	f.history(coveredCall...)
	said, err := f.Tell(t.Context(), assignedKO)
	require.NoError(t, err)
	require.Contains(t, said, "2 KO March 20, 2026 70 calls assigned at Schwab on March 20, 2026.")
	require.Contains(t, said, "By Monday, March 23, tell Schwab to deliver the 200 shares bought on January 3, 2024")
	require.Equal(t, []string{"2026-03-20 LOT-20220103-001 4218.68"}, gains(f))

	_, err = f.Deliver(t.Context(), "TRD-20260320-001", []string{"LOT-19990101-001"})
	require.ErrorContains(t, err, "no KO lot LOT-19990101-001")
	_, err = f.Deliver(t.Context(), "TRD-20260320-001", nil)
	require.NoError(t, err)
	require.Equal(t, []string{"2026-03-20 LOT-20240103-001 2218.68"}, gains(f))

	outcome := f.history("03/23/2026 as of 03/20/2026 | Assigned | "+call+" | 2", "03/23/2026 as of 03/20/2026 | Sell | KO | 200 | 70 | 0.40")
	require.Contains(t, outcome.Notes, "It confirms 1 trade that you told me of.")
	require.Empty(t, outcome.Alerts)
	require.Equal(t, []string{"2026-03-20 LOT-20240103-001 2218.28"}, gains(f))
}

func TestAnEarlyAssignmentDatesFromTheSessionBefore(t *testing.T) {
	f := open(t)
	f.history(append(coveredCall[:2:2], "2026-01-13 | Sell to Open | KO 05/15/2026 55.00 C | 1 | 9")...)
	said, err := f.Tell(t.Context(), assignedKO)
	require.NoError(t, err)
	require.Contains(t, said, "on March 20, 2026. By Monday, March 23")
}

func TestASpokenTradeGivesWayToTheBrokersFigures(t *testing.T) {
	f := open(t)
	f.history(append(coveredCall[:2:2], "2026-03-19 | Sell to Open | KO 05/15/2026 75.00 C | 2 | 1.00")...)
	told := books.Told{
		Account: "schwab", Kind: record.Trade, Side: market.Sell, Symbol: "KO", Right: market.Call, Strike: 75 * market.Dollar,
		Expiry: market.NewDate(2026, 5, 15), Quantity: decimal.New(2, 0), Price: market.Dollar,
	}
	premium := func() string { return report.IncomeOf(f.view().Real, report.Selection{}).Premium.Net.String() }
	for range 2 {
		_, err := f.Tell(t.Context(), told)
		require.NoError(t, err)
		require.Equal(t, "400", premium(), "it is not the sale that was imported before, and saying it twice books it once")
	}
	f.history("2026-03-20 | Sell to Open | KO 05/15/2026 75.00 C | 1 | 1.01 | 0.66", "2026-03-20 | Sell to Open | KO 05/15/2026 75.00 C | 1 | 1.02 | 0.66")
	require.Equal(t, "401.68", premium())
}

func TestWordsThatDoNotSettleATradeBookNothing(t *testing.T) {
	f := open(t)
	_, err := f.Tell(t.Context(), assignedKO)
	require.ErrorContains(t, err, "no such open KO option at Schwab")

	f.history(append(coveredCall[:3:3], "2026-01-14 | Sell to Open | KO 05/15/2026 75.00 C | 1 | 1")...)
	before := f.cells()
	_, err = f.Tell(t.Context(), assignedKO)
	require.ErrorContains(t, err, "the KO March 20 70 call or the KO May 15 75 call")
	for want, told := range map[string]books.Told{
		"only 2":                 {Kind: record.Assign, Symbol: "KO", Strike: 70 * market.Dollar, Quantity: decimal.New(3, 0)},
		"not reached its expiry": {Kind: record.Expire, Symbol: "KO", Strike: 75 * market.Dollar},
		"the price":              {Kind: record.Trade, Side: market.Buy, Symbol: "KO", Right: market.Call, Strike: 75 * market.Dollar},
	} {
		_, err = f.Tell(t.Context(), told)
		require.ErrorContains(t, err, want)
	}
	require.Equal(t, before, f.cells())
}

func TestAlpacaActivityIsBookedOnceAndOnlyLiveReachesTheTaxFigures(t *testing.T) {
	const option = "KO260320C00070000"
	line := func(id string, kind market.ActivityKind, day market.Date, symbol string, quantity int64, price market.Price) market.Activity {
		return market.Activity{ID: id, Kind: kind, Date: day, Symbol: symbol, Quantity: decimal.New(quantity, 0), Price: price}
	}
	activity := []market.Activity{
		line("1", market.ActivityFill, today-400, "KO", 100, 60*market.Dollar), line("2", market.ActivityFill, today-40, option, -1, market.Dollar),
		line("3", market.ActivityAssignment, today-3, option, 1, 0), line("3", market.ActivityDelivery, today-3, "KO", -100, 70*market.Dollar),
	}
	f := open(t)
	for _, kind := range []market.AccountKind{market.Practice, market.Paper, market.Live} {
		require.NotContains(t, f.export(export.CSV, report.Selection{Year: 2026}), "KO")
		require.NotContains(t, f.export(export.CSV, report.Selection{Year: 2026, Account: "paper"}), "KO")
		require.Empty(t, f.view().Real.Trades)
		for _, step := range []struct{ seen, added int }{{2, 2}, {4, 2}, {4, 0}} {
			added, err := f.Sync(t.Context(), alpaca(kind, activity[:step.seen]...))
			require.NoError(t, err)
			require.Len(t, added, step.added)
		}
	}
	require.Equal(t, []string{"2026-03-20 LOT-20250216-001 1100"}, gains(f))
	require.Len(t, f.view().Simulated.Sales, 2)

	reset := alpaca(market.Paper)
	reset.ID = "two"
	_, err := f.Sync(t.Context(), reset)
	require.NoError(t, err)
	require.Len(t, f.view().Simulated.Sales, 1)
}
