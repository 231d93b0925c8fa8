package daemon

import (
	"context"
	"fmt"

	"outcry/internal/control"
	"outcry/internal/trading/desk/inspect"
)

// CallTryOrder places and cancels one order far from the market, for `outcry doctor --order`.
const CallTryOrder = "try order"

func (d *Daemon) tryOrder(ctx context.Context, _ control.None, _ control.Progress) (Result, error) {
	order, err := inspect.TryOrder(ctx, d.Desk, d.Connection.Endpoint, d.Feed)
	if err != nil {
		return Result{}, err
	}
	return result(fmt.Sprintf("the %s account took an order for 1 %s at %s, and cancelled it", d.Account.Kind, inspect.Symbol, order.Limit.Dollars()), order)
}
