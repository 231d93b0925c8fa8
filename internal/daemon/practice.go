package daemon

import (
	"context"
	"fmt"
	"time"

	"outcry/internal/control"
	"outcry/internal/market"
)

// PriceMove is the input of CallPracticePrice.
type PriceMove struct {
	Symbol string       `json:"symbol"`
	Price  market.Price `json:"price"`
}

func (d *Daemon) setPracticePrice(ctx context.Context, move PriceMove, _ control.Progress) (Result, error) {
	if err := d.movePractice(ctx, func() error { return d.Connection.Practice.SetPrice(move.Symbol, move.Price) }); err != nil {
		return Result{}, err
	}
	return result(fmt.Sprintf("%s is now %s.", move.Symbol, move.Price.Dollars()), move)
}

func (d *Daemon) advancePractice(ctx context.Context, by time.Duration, _ control.Progress) (Result, error) {
	if err := d.movePractice(ctx, func() error { return d.Connection.Practice.Advance(by) }); err != nil {
		return Result{}, err
	}
	now := d.Now().In(market.NewYork).Truncate(time.Second)
	return result("In the practice market it is now "+now.Format("Monday, January 2 2006, 15:04")+" in New York.", map[string]time.Time{"now": now})
}

func (d *Daemon) movePractice(ctx context.Context, move func() error) error {
	if d.Connection.Practice == nil {
		return fmt.Errorf("this is the %s account, and only the practice market can be moved", d.Account.Kind)
	}
	if err := move(); err != nil || d.Desk == nil {
		return err
	}
	return d.Desk.Refresh(ctx)
}
