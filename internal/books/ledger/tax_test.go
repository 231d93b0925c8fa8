package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/market"
)

// McMillan, Options as a Strategic Investment, table 41-3.
func TestExpiryBuyBackAndAssignment(t *testing.T) {
	l := replay(schwab(t,
		"2024-01-02 | Buy | XYZ | 100 | 32 | 75",
		"2024-01-02 | Sell to Open | XYZ 07/19/2024 35.00 C | 1 | 2 | 25",
		"2024-07-19 | Expired | XYZ 07/19/2024 35.00 C | 1",
		"2024-07-22 | Sell to Open | XYZ 10/18/2024 35.00 C | 1 | 3 | 25",
		"2024-09-03 | Buy to Close | XYZ 10/18/2024 35.00 C | 1 | 6 | 25",
		"2024-09-03 | Sell to Open | XYZ 01/17/2025 40.00 C | 1 | 4 | 25",
		"2025-01-17 | Assigned | XYZ 01/17/2025 40.00 C | 1",
		"2025-01-17 | Sell | XYZ | 100 | 40 | 75",
	))
	// The last premium moves into the shares once, across the turn of the year.
	require.Equal(t, []string{"1 XYZ240719C00035000 175 ST", "1 XYZ241018C00035000 -350 ST", "100 XYZ 1025 LT"}, sales(l))
	require.Equal(t, []string{"4300", "3275"}, []string{l.Sales[2].Proceeds.Decimal.String(), l.Sales[2].Basis.Decimal.String()})
	require.Equal(t, "850", l.Wheels[0].Premium.Add(l.Wheels[0].ShareGain).String())
	require.Contains(t, l.Sales[1].Cautions[0], "Rolled at a loss")
	require.Empty(t, l.Holdings)
}

func TestWashSales(t *testing.T) {
	const bought, soldAtALoss = "2013-06-03 | Buy | XYZ | 100 | 50", "2014-02-06 | Sell | XYZ | 100 | 40"
	for _, c := range []struct {
		name              string
		rows, sales, lots []string
	}{
		{"IRS Publication 550: the loss joins the new basis",
			[]string{"2024-01-02 | Buy | XYZ | 100 | 10", "2024-03-01 | Sell | XYZ | 100 | 7.5", "2024-03-20 | Buy | XYZ | 100 | 8"},
			[]string{"100 XYZ -250 ST W250"}, []string{"100 XYZ 2024-03-20 1050"}},
		{"IRS Publication 550: in order of purchase",
			[]string{bought, soldAtALoss, "2014-02-11 | Buy | XYZ | 50 | 40", "2014-02-12 | Buy | XYZ | 50 | 40", "2014-02-13 | Buy | XYZ | 50 | 40", "2014-02-14 | Buy | XYZ | 50 | 40"},
			[]string{"100 XYZ -1000 ST W1000"},
			[]string{"50 XYZ 2014-02-11 2500", "50 XYZ 2014-02-12 2500", "50 XYZ 2014-02-13 2000", "50 XYZ 2014-02-14 2000"}},
		{"day 30 after is in, and only the shares needed are adjusted",
			[]string{bought, soldAtALoss, "2014-03-08 | Buy | XYZ | 150 | 40"},
			[]string{"100 XYZ -1000 ST W1000"}, []string{"100 XYZ 2014-03-08 5000", "50 XYZ 2014-03-08 2000"}},
		{"day 31 on either side is out",
			[]string{bought, "2014-01-06 | Buy | XYZ | 10 | 40", soldAtALoss, "2014-03-09 | Buy | XYZ | 100 | 40"},
			[]string{"100 XYZ -1000 ST"}, []string{"10 XYZ 2014-01-06 400", "100 XYZ 2014-03-09 4000"}},
		{"a purchase before the sale, of fewer shares",
			[]string{bought, "2014-01-07 | Buy | XYZ | 25 | 40", soldAtALoss},
			[]string{"100 XYZ -1000 ST W250"}, []string{"25 XYZ 2014-01-07 1250"}},
		{"the rest of the same purchase replaces nothing",
			[]string{"2014-02-03 | Buy | XYZ | 150 | 50", "2014-02-03 | Buy | XYZ | 50 | 50", soldAtALoss},
			[]string{"100 XYZ -1000 ST"}, []string{"50 XYZ 2014-02-03 2500", "50 XYZ 2014-02-03 2500"}},
		{"the holding period carries over",
			[]string{bought, soldAtALoss, "2014-02-11 | Buy | XYZ | 100 | 40", "2014-07-01 | Sell | XYZ | 100 | 60"},
			[]string{"100 XYZ -1000 ST W1000", "100 XYZ 1000 LT"}, nil},
		{"a call replaces its stock",
			[]string{bought, soldAtALoss, "2014-02-11 | Buy to Open | XYZ 06/20/2014 40.00 C | 1 | 3"},
			[]string{"100 XYZ -1000 ST W1000"}, []string{"1 XYZ140620C00040000 2014-02-11 1300"}},
		{"the same option written again",
			[]string{"2014-02-03 | Sell to Open | XYZ 06/20/2014 40.00 P | 1 | 1", "2014-02-06 | Buy to Close | XYZ 06/20/2014 40.00 P | 1 | 3", "2014-02-07 | Sell to Open | XYZ 06/20/2014 40.00 P | 1 | 3.5"},
			[]string{"1 XYZ140620P00040000 -200 ST W200"}, []string{"1 XYZ140620P00040000 2014-02-07 150"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := replay(schwab(t, c.rows...))
			require.Equal(t, c.sales, sales(l))
			require.Equal(t, c.lots, lots(l))
		})
	}
}

func TestAPurchaseInAnIRALosesTheLossForGood(t *testing.T) {
	l := replay(
		in("Joint", schwab(t, "2024-01-02 | Buy | XYZ | 100 | 50", "2024-06-03 | Sell | XYZ | 100 | 40")),
		in("Roth IRA", schwab(t, "2024-06-10 | Buy | XYZ | 100 | 41")))
	require.Equal(t, []string{"100 XYZ -1000 ST W1000"}, sales(l))
	require.Equal(t, []string{"100 XYZ 2024-06-10 4100"}, lots(l))
}

// J.K. Lasser's Your Income Tax 2013, section 5.9, and fairmark.com/dont-sell-on-leap-day.
func TestLongTermGoesByTheCalendar(t *testing.T) {
	for bought, first := range map[string]string{
		"2012-09-19": "2013-09-20", "2015-02-28": "2016-03-01", "2027-02-28": "2028-03-01", "2024-02-29": "2025-03-01", "2023-06-15": "2024-06-16",
	} {
		lot := ledger.Lot{HeldFrom: day(bought)}
		require.Equal(t, record.ShortTerm, lot.TermOn(day(first)-1), bought)
		require.Equal(t, record.LongTerm, lot.TermOn(day(first)), bought)
	}
}

func TestSettlementSkipsBankHolidays(t *testing.T) {
	require.Equal(t, day("2025-11-12"), ledger.SettlementDay(day("2025-11-10"), true))
	require.Equal(t, day("2023-12-18"), ledger.SettlementDay(day("2023-12-14"), false))
	require.Equal(t, day("2027-10-12"), ledger.SettlementDay(day("2027-10-08"), false))
}

func dollars(amounts ...float64) (prices []market.Price) {
	for _, amount := range amounts {
		prices = append(prices, market.PriceFromFloat(amount))
	}
	return prices
}

func TestQualifiedCoveredCalls(t *testing.T) {
	written, fives := day("2025-05-09"), dollars(110, 115, 120, 125, 130, 135)
	for _, c := range []struct {
		expiry                   string
		price, strike, benchmark float64
		strikes                  []market.Price
		want                     ledger.Standing
	}{
		{"2025-09-19", 130.25, 120, 125, fives, ledger.TooDeep}, // IRS Publication 550 (2025)
		{"2025-09-19", 130.25, 125, 125, fives, ledger.QualifiedInTheMoney},
		{"2025-07-18", 130.25, 125, 130, fives, ledger.TooDeep},
		{"2025-06-09", 130.25, 135, 130, fives, ledger.Qualified},
		{"2025-06-08", 130.25, 135, 130, fives, ledger.TooShort},
		{"2025-09-19", 130.25, 110, 120.25, dollars(100, 110, 130), ledger.TooDeep},
		{"2025-07-18", 20, 15, 17, dollars(15, 20), ledger.TooDeep},
		{"2028-06-16", 100, 135, 120, fives[:0], ledger.TooLong},
	} {
		call := market.Contract{Root: "XYZ", Expiry: day(c.expiry), Right: market.Call, Strike: market.PriceFromFloat(c.strike)}
		conditions := ledger.Conditions{Reference: market.PriceFromFloat(c.price)}
		conditions.Benchmark = ledger.Benchmark(call, written, conditions.Reference, c.strikes)
		require.Equal(t, c.want, ledger.StandingOf(call, written, &conditions), "%+v", c)
		if len(c.strikes) > 0 {
			require.Equal(t, market.PriceFromFloat(c.benchmark), conditions.Benchmark, "%+v", c)
		}
	}
	require.Equal(t, 100*market.Dollar, ledger.ReferencePrice(100*market.Dollar, 110*market.Dollar))
	require.Equal(t, 111*market.Dollar, ledger.ReferencePrice(100*market.Dollar, 111*market.Dollar))
}

// The example is from Intuit's TurboTax forum, message 361038.
func TestAnInTheMoneyCallCanCostADividendItsRate(t *testing.T) {
	entries := record.Merge([]*record.Source{schwab(t,
		"2022-09-09 | Buy | XYZ | 100 | 58",
		"2022-10-13 | Sell to Open | XYZ 12/16/2022 55.00 C | 1 | 3",
		"2022-11-14 | Buy to Close | XYZ 12/16/2022 55.00 C | 1 | 2",
		"2022-11-16 | Qualified Dividend | XYZ | | | | $40",
		"2022-12-02 | Sell | XYZ | 100 | 60",
	)})
	flagsWithStockAt := func(price market.Price) []ledger.Flag {
		key := ledger.ContractDay{Symbol: "XYZ221216C00055000", Date: day("2022-10-13")}
		conditions := map[ledger.ContractDay]ledger.Conditions{key: {Reference: price, Benchmark: 50 * market.Dollar}}
		return ledger.Replay(entries, ledger.Options{Conditions: conditions}).Flags
	}
	require.Equal(t, ledger.DividendAtRisk, flagsWithStockAt(56 * market.Dollar)[0].Kind)
	require.Empty(t, flagsWithStockAt(54*market.Dollar))
}

func TestAWeeklyCallIsFlaggedOnlyOnSharesNotYetLongTerm(t *testing.T) {
	cautions := func(written, expiry string) []string {
		call := "XYZ " + day(expiry).Format("01/02/2006") + " 60.00 C"
		l := replay(schwab(t, "2023-01-03 | Buy | XYZ | 100 | 50", written+" | Sell to Open | "+call+" | 1 | 1",
			expiry+" | Expired | "+call+" | 1", "2024-03-01 | Sell | XYZ | 100 | 55"))
		require.Equal(t, record.LongTerm, l.Sales[1].Term)
		return l.Sales[1].Cautions
	}
	require.Contains(t, cautions("2023-10-02", "2023-10-06")[0], "May be short-term")
	require.Empty(t, cautions("2024-02-05", "2024-02-09"))
}
