// Package inspect lets users try Outcry against their own broker. It lies
// under the desk because only there can the broker be imported.
package inspect

import (
	"fmt"
	"time"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/trading/desk/internal/broker"
)

// Reading is what a broker said of an account.
type Reading struct {
	Account                       market.Account
	Clock                         market.Clock
	Positions, Orders, Activities int
	// Skew is how far this machine's clock is ahead of the broker's.
	Skew time.Duration
}

// Read makes each read that the desk relies on, and sends nothing. It stops at the first call that fails, and names it.
func Read(endpoint feed.Endpoint, now func() time.Time) (Reading, error) {
	var reading Reading
	client, err := broker.New(endpoint)
	if err != nil {
		return reading, err
	}
	if reading.Account, err = client.Account(); err != nil {
		return reading, fmt.Errorf("reading the account: %w", err)
	}
	if reading.Clock, err = client.Clock(); err != nil {
		return reading, fmt.Errorf("reading the clock: %w", err)
	}
	reading.Skew = now().Sub(reading.Clock.Now)
	today := market.DateOf(reading.Clock.Now)
	if _, err := client.Calendar(today, today.AddDays(7)); err != nil {
		return reading, fmt.Errorf("reading the calendar: %w", err)
	}
	positions, err := client.Positions()
	if err != nil {
		return reading, fmt.Errorf("reading the positions: %w", err)
	}
	orders, err := client.OpenOrders()
	if err != nil {
		return reading, fmt.Errorf("reading the orders: %w", err)
	}
	activities, err := client.Activities(today.AddDays(-30))
	if err != nil {
		return reading, fmt.Errorf("reading the activities: %w", err)
	}
	reading.Positions, reading.Orders, reading.Activities = len(positions), len(orders), len(activities)
	return reading, nil
}
