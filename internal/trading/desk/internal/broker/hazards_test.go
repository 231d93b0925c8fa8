package broker_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/desk/internal/broker"
)

func TestAnOrderWhoseReplyIsLostIsFoundAndNeverDoubled(t *testing.T) {
	r := newRig(t, practice.Settings{})
	request := r.limit(10, 136, buy("NVDA"))
	r.between = func(request *http.Request) (*http.Response, error) {
		require.NoError(t, must(r.market.RoundTrip(request)).Body.Close())
		return reply(http.StatusGatewayTimeout, `{"code":50410000,"message":"request timed out"}`)
	}
	_, err := r.Submit(request)
	requireUnknown(t, err)

	r.between = nil
	require.Equal(t, market.StatusFilled, must(r.OrderByClientID(request.ClientID)).Status)
	_, err = r.Submit(request)
	require.ErrorIs(t, err, broker.ErrDuplicate)
	_, err = r.OrderByClientID("never-sent")
	require.ErrorIs(t, err, broker.ErrNotFound)
	require.Len(t, r.market.Ledger().Orders, 1)
}

func TestSignedLimitsSurviveTheRoundTrip(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.market.HoldFills(true)
	for _, terms := range []struct {
		dollars float64
		legs    []market.Leg
	}{
		{2.5, []market.Leg{buy(call140)}},
		{-4.5, []market.Leg{sell(put135)}},
		{-1.9, []market.Leg{sell(call135), buy(call140)}},
		{0, []market.Leg{sell(call135), {Symbol: call140, Side: market.Buy, Ratio: 2}}},
	} {
		request := r.limit(1, terms.dollars, terms.legs...)
		require.Equal(t, fmt.Sprint(request), fmt.Sprint(r.place(request).OrderRequest))
	}
}

func TestAMalformedOrderIsNeverSent(t *testing.T) {
	r := newRig(t, practice.Settings{})
	unnamed := r.limit(1, 2, buy(call140))
	unnamed.ClientID = ""
	for _, request := range []market.OrderRequest{
		r.limit(1, -2, buy(call140)), r.limit(1, 2, sell(put135)), r.limit(1, 0, sell(put135)), r.limit(0, 2, buy(call140)),
		r.limit(1, 2), r.limit(1, 2, market.Leg{Symbol: call140, Side: market.Buy, Ratio: 2}), unnamed,
	} {
		require.Zero(t, r.refusal(request).Status)
	}
	require.ErrorIs(t, r.Cancel(""), broker.ErrNotFound)
	require.Zero(t, r.requests)
}

func TestAPendingCancelStaysOpenHoldsItsSharesAndCanFill(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.place(r.limit(10, 136, buy("NVDA")))
	stuck := r.place(r.limit(10, -150, closing(sell("NVDA"))))
	r.market.HoldCancels(true)
	require.NoError(t, r.Cancel(stuck.ID))
	require.Equal(t, market.StatusPendingCancel, must(r.OpenOrders())[0].Status)
	require.Equal(t, []string{stuck.ID}, r.refusal(r.limit(10, -130, closing(sell("NVDA")))).RelatedOrders)

	require.NoError(t, r.market.SetPrice("NVDA", 151*market.Dollar))
	r.market.HoldCancels(false)
	require.Equal(t, market.StatusFilled, r.reread(stuck).Status)
	require.ErrorContains(t, r.Cancel(stuck.ID), "filled")
}

func TestFilledIsCumulativeAndActivitiesAreIncrements(t *testing.T) {
	r := newRig(t, practice.Settings{PartialFills: 1})
	order := r.place(r.limit(10, 140, buy("NVDA")))
	require.Equal(t, market.StatusPartiallyFilled, order.Status)
	require.NoError(t, r.market.Advance(time.Second))
	require.Equal(t, "10", r.reread(order).Filled.String())
	fills := must(r.Activities(monday))
	require.Len(t, fills, 2)
	require.Equal(t, order.Filled.String(), fills[0].Quantity.String())
	require.Equal(t, "10", fills[0].Quantity.Add(fills[1].Quantity).String())
}

func TestALegThatTheBrokerClosedIsSeen(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.place(r.limit(2, -1, sell(call135), buy(call140)))
	require.Equal(t, "-2", must(r.Positions())[0].Quantity.String())
	require.NoError(t, r.market.Liquidate(call135))
	orders := must(r.OrdersSince(monday.At(10, 0)))
	require.Equal(t, []market.Leg{closing(buy(call135))}, orders[1].Legs)
	require.Equal(t, call140, must(r.Positions())[0].Symbol)
	require.Equal(t, "-2", must(r.Activities(monday))[0].Quantity.String())
}

func TestFillsOfOneMillisecondAreSortedAndWithdrawnLinesDropped(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.answer(http.StatusOK, `[
		{"id":"a","activity_type":"FILL","transaction_time":"2027-01-04T15:00:00.0011Z","side":"sell_short","qty":"7","cum_qty":"10"},
		{"id":"b","activity_type":"FILL","transaction_time":"2027-01-04T15:00:00.0019Z","side":"sell_short","qty":"3","cum_qty":"3"},
		{"id":"c","activity_type":"CSD","date":"2027-01-04","net_amount":"900","status":"canceled"}]`)
	lines := must(r.Activities(monday))
	require.Len(t, lines, 2)
	require.Equal(t, []string{"-3", "-7"}, []string{lines[0].Quantity.String(), lines[1].Quantity.String()})
}

func TestAWashTradeIsARefusalInAlpacasWords(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.place(r.limit(10, 136, buy("NVDA")))
	r.place(r.limit(10, -150, closing(sell("NVDA"))))
	refusal := r.refusal(r.limit(1, 150, buy("NVDA")))
	require.Equal(t, 40310000, refusal.Code)
	require.Contains(t, refusal.Message, "wash trade")
	r.place(r.limit(1, 149.99, buy("NVDA")))
}

func TestAnOrderRejectedAfterItsAcceptanceShowsIt(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.answer(http.StatusOK, `{"id":"a","status":"rejected","symbol":"NVDA","side":"sell","qty":"5","filled_qty":"0","type":"stop","stop_price":"90"}`)
	require.True(t, must(r.Order("a")).Status.Final())
}

func TestTheHeldStopOfABracketIsAnOpenOrder(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.answer(http.StatusOK, `[{"id":"a","order_class":"bracket","status":"filled","symbol":"NVDA","side":"buy","qty":"5","filled_qty":"5","filled_avg_price":"100",
		"legs":[{"id":"b","order_class":"bracket","status":"held","symbol":"NVDA","side":"sell","qty":"5","filled_qty":"0","type":"stop","stop_price":"90"}]}]`)
	open := must(r.OpenOrders())
	require.Len(t, open, 1)
	require.Equal(t, 90*market.Dollar, open[0].Stop)
}

func TestASpreadFoundWithoutItsLegsIsReadAgain(t *testing.T) {
	r := newRig(t, practice.Settings{})
	spread := r.place(r.limit(1, 5, buy(call135), sell(call140)))
	r.between = func(*http.Request) (*http.Response, error) {
		r.between = nil
		return reply(http.StatusOK, fmt.Sprintf(`{"id":%q,"client_order_id":%q,"order_class":"mleg"}`, spread.ID, spread.ClientID))
	}
	require.Equal(t, spread, must(r.OrderByClientID(spread.ClientID)))
}

func TestOrdersOfOneInstantArePagedWithoutLoss(t *testing.T) {
	r := newRig(t, practice.Settings{})
	var ids []string
	for range 1003 {
		ids = append(ids, must(r.Submit(r.limit(1, 1, buy("F")))).ID)
		require.NoError(t, r.Cancel(ids[len(ids)-1]))
	}
	orders := must(r.OrdersSince(monday.At(10, 0)))
	require.Len(t, orders, len(ids))
	for at, order := range orders {
		require.Equal(t, ids[at], order.ID)
	}
	require.Empty(t, must(r.OrdersSince(monday.At(10, 0).Add(time.Millisecond))))
}

func TestAnAssignmentAcrossAPagesEndKeepsItsDelivery(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.place(r.limit(1, -1, sell(put135)))
	for range 99 {
		require.NoError(t, r.market.Transfer(decimal.NewFromInt(1)))
	}
	require.NoError(t, r.market.Assign(put135, 1))
	kinds := map[market.ActivityKind]int{}
	for _, line := range must(r.Activities(monday)) {
		kinds[line.Kind]++
	}
	require.Equal(t, map[market.ActivityKind]int{
		market.ActivityFill: 1, market.ActivityTransfer: 99, market.ActivityAssignment: 1, market.ActivityDelivery: 1,
	}, kinds)
	require.Empty(t, must(r.Activities(monday+1)))
}

func TestTheAccountCarriesTheFieldsThatTheSDKDrops(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.market.SetOptionsLevel(2)
	account := must(r.Account())
	require.Equal(t, 2, account.OptionsLevel)
	require.Equal(t, "100000", account.OptionsBuyingPower.String())
	r.answer(http.StatusOK, `{"id":"a","equity":"1","last_equity":"1","cash":"1","buying_power":"1","trade_suspended_by_user":true}`)
	require.True(t, must(r.Account()).Blocked)
}

func TestADaysProfitCountsFromTheEntryAndThenFromTheClose(t *testing.T) {
	r := newRig(t, practice.Settings{FollowCalendar: true})
	dayProfit := func(price market.Price) string {
		require.NoError(t, r.market.SetPrice("NVDA", price))
		return must(r.Positions())[0].DayProfit.String()
	}
	r.place(r.limit(10, 136, buy("NVDA")))
	require.Equal(t, "49.9", dayProfit(140*market.Dollar))
	require.NoError(t, r.market.Advance(7*time.Hour))
	closed := must(r.Positions())[0].Price
	require.NoError(t, r.market.Advance(17*time.Hour))
	require.Equal(t, "-20", dayProfit(closed-2*market.Dollar))
	require.NoError(t, r.market.Split("NVDA", 2))
	require.InDelta(t, -20, must(r.Positions())[0].DayProfit.InexactFloat64(), 0.2)
}

func TestClockAndCalendar(t *testing.T) {
	friday := market.NewDate(2027, time.November, 26)
	usual := must(newRig(t, practice.Settings{FollowCalendar: true}).Calendar(friday-1, friday+2))
	require.Equal(t, market.Calendar{{Date: friday, Open: friday.At(9, 30), Close: friday.At(13, 0)}}, usual)

	r := newRig(t, practice.Settings{})
	require.Equal(t, market.Calendar{{Date: friday + 1, Open: friday.At(24, 0), Close: friday.At(48, 0)}}, must(r.Calendar(friday+1, friday+1)))
	clock := must(r.Clock())
	require.True(t, clock.Open && clock.Now.Equal(monday.At(10, 0)) && clock.NextClose.Equal(monday.At(24, 0)), clock)
}

func TestAnOptionWithoutAQuoteClosesOnlyAtALimit(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.place(r.limit(1, 9, buy(call135)))
	r.market.SetQuoteFault(call135, practice.Unquoted)
	sale := r.limit(1, -1, closing(sell(call135)))
	atMarket := sale
	atMarket.Type = market.MarketOrder
	require.Contains(t, r.refusal(atMarket).Message, "no available quote")
	require.Equal(t, market.StatusFilled, r.place(sale).Status)
}

func TestMergersAndChangesOfSymbolAreCorporateActions(t *testing.T) {
	r := newRig(t, practice.Settings{})
	for _, kind := range []string{"MA", "NC", "REO", "REORG"} {
		r.answer(http.StatusOK, `[{"id":"a","activity_type":"`+kind+`","date":"2027-01-04","symbol":"ATVI","qty":"-10","net_amount":"950"}]`)
		require.Equal(t, market.ActivitySplit, must(r.Activities(monday))[0].Kind, kind)
	}
}

func TestBondsAreNotSharesAndCannotSpoilTheOrders(t *testing.T) {
	r := newRig(t, practice.Settings{})
	r.answer(http.StatusOK, `[{"symbol":"US912797KJ59","asset_class":"treasury","side":"long","qty":"1000"}]`)
	require.Empty(t, must(r.Positions()))
	r.answer(http.StatusOK, `[{"id":"a","asset_class":"ipo","status":"new"},
		{"id":"b","asset_class":"us_equity","status":"new","symbol":"NVDA","side":"buy","qty":"5"}]`)
	require.Len(t, must(r.OpenOrders()), 1)
}
