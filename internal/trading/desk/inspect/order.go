package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/desk/internal/broker"
	"outcry/internal/trading/strategy"
)

// Symbol is quoted on every feed, has no earnings, and always has options that expire within two weeks.
const Symbol = "SPY"

const (
	patience = 20 * time.Second
	// pollEvery leaves the desk its share of the broker's rate limit.
	pollEvery = 500 * time.Millisecond
)

// TryOrder bids half the market for one share, through the gate and the breakers
// like any other entry, and cancels it. The broker's own record of it is returned.
func TryOrder(ctx context.Context, d *desk.Desk, endpoint feed.Endpoint, data *feed.Feed) (market.Order, error) {
	if endpoint.Kind == market.Live {
		return market.Order{}, errors.New("a trial order is never sent to a live account")
	}
	client, err := broker.New(endpoint)
	if err != nil {
		return market.Order{}, err
	}
	quotes, err := data.Quotes([]string{Symbol})
	limit := (quotes[Symbol].Bid / 2).Floor(market.Cent)
	if limit <= 0 {
		return market.Order{}, cmp.Or(err, errors.New(Symbol+" has no bid"))
	}
	trace := store.NewTrace()
	if err := send(ctx, d, limit, trace); err != nil {
		return market.Order{}, err
	}
	// From here the order is seen through to its cancel, even if the user gives up.
	ctx = context.WithoutCancel(ctx)
	var placed market.Order
	unplaced := poll(func() (bool, error) {
		open, err := client.OpenOrders()
		at := slices.IndexFunc(open, func(o market.Order) bool { return o.Limit == limit && o.Legs[0].Symbol == Symbol })
		if at >= 0 {
			placed = open[at]
		}
		return at >= 0, err
	})
	uncancelled := cancel(ctx, d, trace)
	if unplaced != nil {
		return placed, fmt.Errorf("the order never showed at the broker (%w); `outcry log` has the desk's side", unplaced)
	}
	id := placed.ID
	err = poll(func() (done bool, err error) {
		placed, err = client.Order(id)
		return placed.Status == market.StatusCanceled, err
	})
	if err != nil {
		return placed, fmt.Errorf("order %s was placed but is not yet cancelled (%w); cancel it at the broker", id, cmp.Or(uncancelled, err))
	}
	return placed, nil
}

func send(ctx context.Context, d *desk.Desk, limit market.Price, trace string) error {
	request := strategy.Request{Shape: strategy.Stock, Side: market.Buy, Symbol: Symbol, Quantity: decimal.NewFromInt(1), Limit: limit}
	ticket, err := d.Preview(desk.Order{Action: desk.Trade{Request: request, ToOpen: true}, Origin: desk.User, Trace: trace, Yield: true})
	if err != nil {
		return err
	}
	if ticket, err = d.Stage(ctx, ticket); err != nil {
		return err
	}
	if err := d.ReadBackDone(ctx, ticket.ID); err != nil {
		return err
	}
	_, err = d.Confirm(ctx, ticket.ID)
	return err
}

func cancel(ctx context.Context, d *desk.Desk, trace string) error {
	for _, working := range d.Snapshot().Orders {
		if working.Trace == trace {
			_, err := d.Cancel(ctx, desk.Selector{ID: working.ID})
			return err
		}
	}
	return nil
}

func poll(check func() (bool, error)) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollEvery) {
		done, err := check()
		if done {
			return nil
		}
		if time.Now().After(deadline) {
			return cmp.Or(err, fmt.Errorf("waited %s", patience))
		}
	}
}
