package practice_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
)

func (r *rig) otherThanFills() (lines []string) {
	for _, line := range r.Ledger().Activities {
		if line.Kind != market.ActivityFill {
			lines = append(lines, fmt.Sprint(line.Kind, " ", line.Symbol, " ", line.Quantity, " ", line.Amount))
		}
	}
	return lines
}

func TestExpiryExercisesAssignsAndLapses(t *testing.T) {
	for _, follow := range []bool{false, true} {
		r := newRig(t, practice.Options{Settings: practice.Settings{FollowCalendar: follow}})
		r.place("buy 2 %s sell %s", call135, call140)
		r.place("buy 1 %s", put130)
		resting := r.place("sell 1 %s limit_price=90 time_in_force=gtc", put130)
		r.now = expiry.At(15, 59).Add(59 * time.Second)
		_, text := r.call(http.MethodPost, "/v2/orders", body("buy 1 "+call145))
		require.Contains(t, text, "expires soon")
		r.setPrice(150)

		r.now = r.now.Add(time.Second)
		require.Equal(t, []string{
			"exercise " + call135 + " -2 0", "delivery NVDA 200 -27000",
			"assignment " + call140 + " 2 0", "delivery NVDA -200 28000", "expiry " + put130 + " -1 0",
		}, r.otherThanFills())
		require.Empty(t, r.Ledger().Positions)
		require.Equal(t, market.StatusExpired, resting().Status)
		_, listed := r.Quote(call135)
		require.False(t, listed)
	}
}

func TestEarlyAssignmentDeliversAndCancelsTheCloseThatWasWorking(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.place("sell 2 %s", put130)
	closing := r.place("buy 2 %s limit_price=0.05", put130)
	require.Error(t, r.Assign(put130, 3))
	require.NoError(t, r.Assign(put130, 1))
	require.Equal(t, []int64{100, -1}, []int64{r.held("NVDA"), r.held(put130)})
	require.Equal(t, market.StatusCanceled, closing().Status)
}

func TestASplitKeepsTheAccountsWorthAndItsOptionsTradable(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.place("buy 100 NVDA")
	r.place("buy 1 %s", call140)
	stop := r.place("sell 100 NVDA stop_price=100")
	before := r.Ledger().Equity
	require.NoError(t, r.Split("NVDA", 3))
	const divided = "NVDA270115C00046670"
	require.Equal(t, []int64{300, 0, 3}, []int64{r.held("NVDA"), r.held(call140), r.held(divided)})
	require.InDelta(t, before.InexactFloat64(), r.Ledger().Equity.InexactFloat64(), 5)
	require.Equal(t, market.StatusCanceled, stop().Status)
	require.NoError(t, r.Trade(divided, -3))
	require.Zero(t, r.held(divided))
}

func TestLastEquityRollsAtMidnightToTheValueAtTheClose(t *testing.T) {
	r := calendarRig(t)
	r.place("buy 100 NVDA")
	require.NoError(t, r.Transfer(decimal.NewFromInt(-5000)))
	require.Error(t, r.Transfer(decimal.NewFromInt(-90000)))
	r.now = monday.At(23, 59)
	atClose := r.Ledger().Equity
	require.Equal(t, "100000", r.accountField("last_equity"))
	r.now = (monday + 1).At(11, 0)
	require.Equal(t, atClose.String(), r.accountField("last_equity"))
	require.NotEqual(t, atClose.String(), r.accountField("equity"))
}

func TestSetPriceMovesOptionsAndTheWalkCarriesOn(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.setPrice(170)
	require.Equal(t, 170*market.Dollar, r.quote("NVDA").Mid())
	require.InDelta(t, 30.3, r.quote(call140).Mid().Float(), 0.3)
	require.NoError(t, r.Advance(10*time.Minute))
	require.True(t, r.Now().Equal(monday.At(10, 10)))
	require.NotEqual(t, 170*market.Dollar, r.quote("NVDA").Mid())
	require.InDelta(t, 170, r.quote("NVDA").Mid().Float(), 2)

	require.ErrorContains(t, r.SetPrice("ZZZZ", market.Dollar), "not a stock")
	require.ErrorContains(t, r.SetPrice("NVDA", 0), "between")
	require.ErrorContains(t, r.Advance(-time.Hour), "forward only")
}

func TestTheMarketCarriesOnWhenTheClockIsSetBack(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.now = r.now.Add(-time.Hour)
	require.True(t, r.Now().Equal(monday.At(10, 0)))
	r.now = r.now.Add(time.Minute)
	require.True(t, r.Now().Equal(monday.At(10, 1)))
}

func TestQuoteFaultsSpoilTheFeedAndNotTheFills(t *testing.T) {
	r := newRig(t, practice.Options{})
	data, err := feed.New(r.Endpoint())
	require.NoError(t, err)
	under := func(fault practice.QuoteFault) market.Quote {
		r.SetQuoteFault("NVDA", fault)
		r.now = r.now.Add(time.Hour)
		quotes, err := data.Quotes([]string{call140})
		require.NoError(t, err)
		return quotes[call140]
	}
	require.Equal(t, r.quote(call140), under(practice.Stale))
	require.False(t, under(practice.Crossed).TwoSided())
	require.Zero(t, under(practice.Missing))
	wide := under(practice.Wide)
	require.Greater(t, wide.Width(), wide.Mid())
	require.Equal(t, r.quote(call140).Ask, r.place("buy 1 %s", call140)().LegPrices[0])
	require.True(t, under(practice.NoFault).At.Equal(r.now))
}

func TestDefaultSettings(t *testing.T) {
	var settings practice.Settings
	require.NoError(t, config.Defaults().Section("practice", &settings))
	require.Equal(t, practice.Settings{Cash: 100_000 * market.Dollar, Seed: 1, PartialFills: 0.1}, settings)
	require.Error(t, practice.Settings{Cash: -1}.Validate())
}
