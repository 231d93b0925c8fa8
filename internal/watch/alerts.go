package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/voice/intent"
	"outcry/internal/wording"
)

const (
	maxAlerts = 100
	// tightQuote is the width, as a share of the price, up to which a midpoint may fire an alert.
	// Up to firmQuote it is still fit to call the price.
	tightQuote, firmQuote = 0.005, 0.03
	// plausible is the factor within which a level must lie to be one reading of a spoken number.
	plausible = 3
)

// Alert fires once, when its stock reaches either level. A level of zero is not watched.
type Alert struct {
	ID     int64        `json:"id"`
	Symbol string       `json:"symbol"`
	Below  market.Price `json:"below,omitzero"`
	Above  market.Price `json:"above,omitzero"`
	// Condition follows the symbol in a sentence: "drops below $300".
	Condition string `json:"condition"`
}

func (a Alert) String() string { return a.Symbol + " " + a.Condition + "." }

// reachedBy needs the whole of a wide quote to be past the level, since after
// hours its midpoint can be far from any trade.
func (a Alert) reachedBy(quote market.Quote) bool {
	if !quote.TwoSided() {
		return false
	}
	low, high := quote.Bid, quote.Ask
	if quote.Width() <= quote.Mid().Scale(tightQuote) {
		low, high = quote.Mid(), quote.Mid()
	}
	return high <= a.Below || a.Above > 0 && low >= a.Above
}

// Alerts is those that have yet to fire, oldest first. It never waits.
func (w *Watcher) Alerts() []Alert {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.alerts)
}

// TellAlerts lists them.
func (w *Watcher) TellAlerts() Account {
	alerts := w.Alerts()
	if len(alerts) == 0 {
		return Account{Lead: "No alerts are set.", Data: []Alert{}}
	}
	return Account{Lead: "You have " + wording.Count(len(alerts), "alert") + ".", Items: texts(alerts), Data: alerts}
}

// Plausible reports whether a reading of an alert has a level anywhere near the stock's price.
func (w *Watcher) Plausible(reading intent.Slots) bool {
	quote, err := w.spots.Get(reading.Symbol)
	price := cmp.Or(quote.Bid, quote.Ask)
	return err == nil && (reading.Level == 0 || reading.Level < price*plausible && price < reading.Level*plausible)
}

// SetAlert sets one on a level, or on a move from the present price.
func (w *Watcher) SetAlert(ctx context.Context, asked intent.Slots) (string, error) {
	quote, err := w.quote(asked.Symbol)
	if err != nil {
		return "", err
	}
	alert, err := alertFor(asked, quote)
	if err != nil {
		return "", err
	}
	set := w.Alerts()
	if slices.ContainsFunc(set, func(other Alert) bool { other.ID = 0; return other == alert }) {
		return "That alert is already set.", nil
	}
	if len(set) >= maxAlerts {
		return "", fmt.Errorf("%d alerts are already set; cancel one first", maxAlerts)
	}
	_, err = w.edit(ctx, `INSERT INTO alerts (symbol, below, above, condition) VALUES (?, ?, ?, ?)`, alert.Symbol, alert.Below, alert.Above, alert.Condition)
	text := "I will tell you if " + alert.String()
	if firm(quote) && asked.Level > 0 {
		text += " It is at " + quote.Mid().Dollars() + "."
	}
	return text, err
}

func alertFor(asked intent.Slots, quote market.Quote) (Alert, error) {
	alert, price := Alert{Symbol: asked.Symbol}, quote.Mid()
	switch share := float64(asked.Percent); {
	case !firm(quote) && (asked.Level == 0 || asked.Direction == ""):
		return alert, fmt.Errorf("%s has no firm price to measure from just now; say above or below a price", asked.Symbol)
	case asked.Level > 0 && (asked.Direction == intent.Down || asked.Direction == "" && asked.Level < price):
		alert.Below, alert.Condition = asked.Level, "drops below "+asked.Level.Dollars()
	case asked.Level > 0:
		alert.Above, alert.Condition = asked.Level, "rises above "+asked.Level.Dollars()
	case share <= 0:
		return alert, errors.New("an alert needs a price or a percentage above zero")
	case share >= 1 && asked.Direction != intent.Up:
		return alert, errors.New("a stock cannot fall 100% or more")
	default:
		verb := "moves"
		alert.Below, alert.Above = price.Scale(1-share), price.Scale(1+share)
		switch asked.Direction {
		case intent.Up:
			verb, alert.Below = "rises", 0
		case intent.Down:
			verb, alert.Above = "falls", 0
		}
		alert.Condition = fmt.Sprintf("%s %s from %s", verb, asked.Percent, price.Dollars())
	}
	if alert.reachedBy(quote) {
		return alert, fmt.Errorf("%s is already there, at %s, so no alert was set", asked.Symbol, price.Dollars())
	}
	return alert, nil
}

// CancelAlerts removes the alert with the slots' ID, those on their Symbol, or
// All. With none of these it removes the only one.
func (w *Watcher) CancelAlerts(ctx context.Context, which intent.Slots) (string, error) {
	if set := len(w.Alerts()); which.ID == "" && which.Symbol == "" && !which.All && set > 1 {
		return "", fmt.Errorf("you have %d alerts; name the stock, or say clear all alerts", set)
	}
	removed, err := w.edit(ctx, `DELETE FROM alerts WHERE ?1 IN ('', CAST(id AS TEXT)) AND ?2 IN ('', symbol)`, which.ID, which.Symbol)
	if removed == 0 {
		return "There is no such alert.", err
	}
	return "Cancelled " + wording.Count(int(removed), "alert") + ".", err
}

// quote asks for a stock's now. Outside market hours it may be one-sided.
func (w *Watcher) quote(symbol string) (market.Quote, error) {
	quotes, err := w.options.Feed.Quotes([]string{symbol})
	quote, listed := quotes[symbol]
	if !listed {
		return quote, cmp.Or(err, fmt.Errorf("there is no quote for %s", symbol))
	}
	w.keep(quotes)
	return quote, nil
}

func firm(quote market.Quote) bool {
	return quote.TwoSided() && quote.Width() <= quote.Mid().Scale(firmQuote)
}

func (w *Watcher) keep(quotes map[string]market.Quote) {
	w.update(func() {
		for symbol, quote := range quotes {
			if firm(quote) {
				w.quotes[symbol] = quote
			}
		}
	})
}

func (w *Watcher) lookAtQuotes(ctx context.Context, round int) {
	if !w.options.Snapshot().Clock.Open && round%closedEvery != 0 {
		return
	}
	names, alerts := w.followed(), w.Alerts()
	for _, alert := range alerts {
		names = append(names, alert.Symbol)
	}
	if len(names) == 0 {
		return
	}
	// The desk tells of a feed that is down. What could be read is still good.
	quotes, _ := w.options.Feed.Quotes(distinct(names))
	w.keep(quotes)
	for _, alert := range alerts {
		if quote := quotes[alert.Symbol]; alert.reachedBy(quote) {
			w.fire(ctx, alert, quote.Mid())
		}
	}
}

// fire removes the alert before it tells, so that no restart repeats it. If
// the journal cannot be written it tells all the same.
func (w *Watcher) fire(ctx context.Context, alert Alert, price market.Price) {
	removed, err := w.edit(context.WithoutCancel(ctx), `DELETE FROM alerts WHERE id = ?`, alert.ID)
	if err != nil {
		w.update(func() { w.alerts = slices.DeleteFunc(w.alerts, func(other Alert) bool { return other.ID == alert.ID }) })
	}
	if removed > 0 || err != nil {
		w.announce(ctx, events.KindAlert, alert.Symbol,
			fmt.Sprintf("Alert: %s is at %s. You asked to hear if it %s.", alert.Symbol, price.Dollars(), alert.Condition))
	}
}
