package practice_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
)

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		before, order string
		status        int
		words         string
	}{
		{"", "sell 1 " + call140, 403, "not eligible to trade uncovered"},
		{"buy 150 NVDA", "sell 2 " + call140, 403, "insufficient underlying qty available for covered call"},
		{"buy 100 NVDA; sell 1 " + call140 + " limit_price=9", "sell 1 " + call145, 403, "covered call"},
		{"buy 100 NVDA; sell 1 NVDA limit_price=200", "sell 1 " + call140, 403, "covered call"},
		{"buy 150 NVDA; sell 1 " + call140, "sell 51 NVDA", 403, `"available":"50"`},
		{"buy 1 " + call135 + " sell " + call140, "sell 1 " + call135, 403, "uncovered"},
		{"buy 100 NVDA; sell 1 " + call140, "buy 1 " + call140 + " sell " + call145, 403, "uncovered"},
		{"", "buy 1 " + call135 + " sell " + call140 + " x2", 403, "uncovered"},
		{"buy 10 NVDA; sell 6 NVDA limit_price=200", "sell 5 NVDA", 403, `"held_for_orders":"6"`},
		{"buy 10 NVDA", "sell 10 NVDA stop_price=136", 422, "less than current price"},
		{"buy 10 NVDA", "buy 10 NVDA stop_price=134", 422, "greater than current price"},
		{"buy 10 NVDA; sell 10 NVDA stop_price=100", "buy 1 NVDA limit_price=90", 403, "potential wash trade"},
		{"", "buy 741 NVDA", 403, "insufficient buying power"},
		{"buy 700 NVDA limit_price=130", "buy 70 NVDA", 403, "insufficient buying power"},
		{"", "sell 8 " + put130, 403, "insufficient options buying power"},
		{"", "sell_to_close 1 " + call140, 422, "position intent mismatch"},
		{"buy 1 NVDA", "sell_to_open 1 NVDA", 422, "position intent mismatch"},
		{"buy 1 NVDA client_order_id=a", "buy 1 AAPL client_order_id=a", 422, "client_order_id must be unique"},
		{"", "buy 1 " + call135 + " limit_price=4.52", 422, "minimum pricing criteria"},
		{"", "buy 1 NVDA limit_price=135.001", 422, "minimum pricing criteria"},
		{"", "buy 1 NVDA limit_price=-135", 422, "limit_price must be"},
		{"", "buy 1 NVDA type=limit", 422, "require limit_price"},
		{"", "buy 1 " + call140 + " order_class=bracket", 422, "complex orders not supported"},
		{"", "buy 0.5 " + call140, 422, "whole number"},
		{"", "buy 0.5 NVDA time_in_force=gtc", 422, "fractional"},
		{"", "buy 0 NVDA", 422, "qty must be"},
		{"", "buy 1e999999999 NVDA", 400, "invalid"},
		{"", "buy 1 ZZZZ", 422, "not found"},
		{"", "buy 1 NVDA270114C00140000", 422, "not found"},
		{"", "buy 1 " + call135 + " x2 sell " + call140 + " x2", 422, "relatively prime"},
		{"", "buy 1 " + call135 + " sell AAPL270115C00250000", 422, "same underlying"},
		{"", "buy 1 " + call135 + " sell " + call135, 422, "unique"},
	} {
		t.Run(test.order, func(t *testing.T) {
			r := newRig(t, practice.Options{})
			for earlier := range strings.SplitSeq(test.before, ";") {
				if earlier != "" {
					r.place("%s", earlier)
				}
			}
			before := r.Ledger()
			status, text := r.call(http.MethodPost, "/v2/orders", body(test.order))
			require.Equal(t, test.status, status, text)
			require.Contains(t, text, test.words)
			require.Equal(t, before, r.Ledger())
		})
	}
}

func TestEachOptionsLevelAddsAKindOfOrderAndNoneBarsAClose(t *testing.T) {
	for level := range 4 {
		r := newRig(t, practice.Options{})
		r.place("buy 1 %s", call145)
		r.SetOptionsLevel(level)
		for needs, order := range []string{"sell 1 " + call145, "sell 1 " + put130, "buy 1 " + put125, "buy 1 " + call135 + " sell " + call140} {
			status, text := r.call(http.MethodPost, "/v2/orders", body(order))
			require.Equal(t, level >= needs, status == http.StatusOK, "level %d, %s: %s", level, order, text)
		}
	}
}

func TestALimitRestsAtTheMidpointFillsNearItAndNeverPaysMoreThanTheAsk(t *testing.T) {
	r := newRig(t, practice.Options{})
	quote := r.quote(call140)
	require.Equal(t, market.StatusNew, r.place("buy 1 %s limit_price=%s", call140, quote.Mid().Floor(market.Cent))().Status)
	require.Equal(t, []market.Price{quote.Ask - market.Cent}, r.place("buy 1 %s limit_price=%s", call140, quote.Ask-market.Cent)().LegPrices)
	require.Equal(t, []market.Price{quote.Ask}, r.place("buy 1 %s limit_price=9", call140)().LegPrices)
}

func TestACondorFillsAtItsCreditAndTiesUpOneWing(t *testing.T) {
	r := newRig(t, practice.Options{})
	credit := r.quote(call140).Bid - r.quote(call145).Ask + r.quote(put130).Bid - r.quote(put125).Ask + 3*market.Cent
	order := r.place("buy 2 %s sell %s sell %s buy %s limit_price=%s", put125, put130, call140, call145, -credit)()
	require.Equal(t, credit, order.LegPrices[1]+order.LegPrices[2]-order.LegPrices[0]-order.LegPrices[3])
	require.Equal(t, (100_000*market.Dollar + 200*credit).String(), r.accountField("cash"))
	require.Equal(t, (99_000*market.Dollar + 200*credit).String(), r.accountField("options_buying_power"))

	r.place("sell 2 %s buy %s buy %s sell %s", put125, put130, call140, call145)
	require.Empty(t, r.Ledger().Positions)
}

func TestAStopWaitsThenFillsThroughAGap(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.place("buy 10 NVDA")
	stop := r.place("sell 10 NVDA stop_price=120 time_in_force=gtc")
	r.setPrice(120.01)
	require.Equal(t, market.StatusNew, stop().Status)
	r.setPrice(100)
	require.Equal(t, []market.Price{r.quote("NVDA").Bid}, stop().LegPrices)
}

func TestARestingOrderFillsWhileNobodyLooks(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.place("buy 10 NVDA")
	below, above := r.place("sell 5 NVDA stop_price=134 time_in_force=gtc"), r.place("sell 5 NVDA limit_price=136 time_in_force=gtc")
	r.now = r.now.Add(10 * 24 * time.Hour)
	require.Less(t, r.held("NVDA"), int64(10))
	require.True(t, below().UpdatedAt.Before(r.now) && above().UpdatedAt.Before(r.now))
}

func TestAWorthlessOptionCanBeClosed(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.place("buy 1 %s", call140)
	r.setPrice(50)
	require.Zero(t, r.quote(call140).Bid)
	require.Equal(t, market.StatusFilled, r.place("sell 1 %s limit_price=0.01", call140)().Status)
}

func TestHeldFillsWait(t *testing.T) {
	r := newRig(t, practice.Options{})
	r.HoldFills(true)
	order := r.place("buy 1 NVDA")
	require.Equal(t, market.StatusNew, order().Status)
	r.HoldFills(false)
	require.Equal(t, market.StatusFilled, order().Status)
}

func TestOnTheCalendarOrdersWaitForTheOpenAndDayOrdersEndAtTheClose(t *testing.T) {
	r := calendarRig(t)
	forTheDay, untilCancelled := r.place("buy 1 NVDA limit_price=1"), r.place("buy 1 NVDA limit_price=1 time_in_force=gtc")
	r.now = monday.At(17, 0)
	require.Equal(t, market.StatusExpired, forTheDay().Status)
	require.True(t, r.quote("NVDA").At.Equal(monday.At(16, 0)))
	_, text := r.call(http.MethodPost, "/v2/orders", body("buy 1 "+call140))
	require.Contains(t, text, "only allowed during market hours")

	queued := r.place("buy 1 NVDA")
	require.EqualValues(t, "accepted", queued().Status)
	r.now = (monday + 1).At(12, 0)
	require.True(t, queued().UpdatedAt.Equal((monday+1).At(9, 30)))
	require.Equal(t, []market.OrderStatus{market.StatusFilled, market.StatusNew}, []market.OrderStatus{queued().Status, untilCancelled().Status})
}

func TestWrongKeysAreRefused(t *testing.T) {
	r := newRig(t, practice.Options{})
	require.HTTPStatusCode(t, r.ServeHTTP, http.MethodGet, "/v2/account", nil, http.StatusForbidden)
}
