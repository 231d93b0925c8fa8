package watch

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/trading/strategy"
	"outcry/internal/wording"
)

const maxWatched = 50

// Row is one name on the watchlist. A price that is not known yet is zero.
type Row struct {
	Symbol    string       `json:"symbol"`
	Price     market.Price `json:"price"`
	LastClose market.Price `json:"last_close"`
	Earnings  market.Date  `json:"earnings,omitzero"`
}

// Priced reports whether Change means anything.
func (r Row) Priced() bool { return r.Price > 0 && r.LastClose > 0 }

// Change is the move since the last close, as a fraction.
func (r Row) Change() float64 { return r.Price.Float()/r.LastClose.Float() - 1 }

func (r Row) String() string {
	switch {
	case r.Priced():
		return fmt.Sprintf("%s %s, %s.", r.Symbol, r.Price.Dollars(), moved(r.Change()))
	case r.Price > 0:
		return fmt.Sprintf("%s %s.", r.Symbol, r.Price.Dollars())
	default:
		return r.Symbol + " has no quote."
	}
}

func moved(change float64) string {
	size := market.Fraction(math.Round(math.Abs(change)*1000) / 1000)
	switch {
	case size == 0:
		return "unchanged"
	case change < 0:
		return "down " + size.String()
	default:
		return "up " + size.String()
	}
}

// Watchlist is the names with their latest prices. It never waits.
func (w *Watcher) Watchlist() []Row {
	today := w.today()
	w.mu.Lock()
	defer w.mu.Unlock()
	rows := make([]Row, len(w.watchlist))
	for at, symbol := range w.watchlist {
		rows[at] = Row{symbol, w.quotes[symbol].Mid(), w.closes[dayKey{symbol, today}], w.options.Earnings(symbol, today)}
	}
	return rows
}

// Watch puts a stock on the watchlist.
func (w *Watcher) Watch(ctx context.Context, symbol string) (string, error) {
	if len(w.Watchlist()) >= maxWatched {
		return "", fmt.Errorf("the watchlist is full at %d names; remove one first", maxWatched)
	}
	if _, err := w.quote(symbol); err != nil {
		return "", err
	}
	added, err := w.edit(ctx, `INSERT OR IGNORE INTO watchlist VALUES (?)`, symbol)
	if added == 0 {
		return symbol + " is already on your watchlist.", err
	}
	return "Watching " + symbol + ".", err
}

// Unwatch takes a stock off it.
func (w *Watcher) Unwatch(ctx context.Context, symbol string) (string, error) {
	removed, err := w.edit(ctx, `DELETE FROM watchlist WHERE symbol = ?`, symbol)
	if removed == 0 {
		return symbol + " is not on your watchlist.", err
	}
	return symbol + " is off your watchlist.", err
}

// Screened is what the entry signal makes of one name.
type Screened struct {
	Symbol string `json:"symbol"`
	// Signal is empty when there is a Problem.
	Signal  string `json:"signal,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Screen runs the strategy's entry signal over the watchlist's completed daily bars.
func (w *Watcher) Screen(ctx context.Context) (Account, error) {
	rows, entry := w.Watchlist(), w.options.Snapshot().Rules.Entry
	if len(rows) == 0 {
		return Account{Lead: emptyWatchlist}, nil
	}
	var results []Screened
	var signals, problems []string
	for _, row := range rows {
		if ctx.Err() != nil {
			return Account{}, ctx.Err()
		}
		result := Screened{Symbol: row.Symbol}
		switch bars, err := w.history(row.Symbol); {
		case err != nil:
			result.Problem = err.Error()
		case len(bars) < entry.BarsNeeded():
			result.Problem = "it has too little history"
		default:
			signal := strategy.EntrySignal(entry, strategy.NewTape(bars))
			if result.Signal = signal.String(); signal != strategy.NoSignal {
				signals = append(signals, fmt.Sprintf("%s is %s.", row.Symbol, signal))
			}
		}
		if results = append(results, result); result.Problem != "" {
			problems = append(problems, fmt.Sprintf("%s was not screened: %s.", row.Symbol, result.Problem))
		}
	}
	lead := fmt.Sprintf("Screened %s as of the last close: %s.", wording.Count(len(rows)-len(problems), "name"), some(len(signals), "entry signal"))
	return Account{Lead: lead, Items: slices.Concat(signals, problems), Data: results}, nil
}

const emptyWatchlist = "Your watchlist is empty. Say, for example, add Apple to my watchlist."

// TellWatchlist gives each name with its price.
func (w *Watcher) TellWatchlist() Account {
	rows := w.Watchlist()
	if len(rows) == 0 {
		return Account{Lead: emptyWatchlist, Data: rows}
	}
	return Account{Lead: "You are watching " + wording.Count(len(rows), "name") + ".", Items: texts(rows), Data: rows}
}

type barsKey struct {
	dayKey
	sessions int
}

// history is enough completed daily bars for the entry signal.
func (w *Watcher) history(symbol string) ([]market.Bar, error) {
	return w.dailyBars.Get(barsKey{dayKey{symbol, w.today()}, w.options.Snapshot().Rules.Entry.BarsNeeded()})
}

func (w *Watcher) loadDailyBars(key barsKey) ([]market.Bar, error) {
	from := key.today.AddDays(-key.sessions*3/2 - 10)
	return w.options.Feed.Bars(key.symbol, feed.Daily, from.At(0, 0), key.today.At(0, 0).Add(-1))
}

// learnOneClose fills in the watchlist's closing prices, one call a round.
func (w *Watcher) learnOneClose(round int) {
	today := w.today()
	w.mu.Lock()
	maps.DeleteFunc(w.closes, func(key dayKey, _ market.Price) bool { return key.today != today })
	unknown := slices.DeleteFunc(slices.Clone(w.watchlist), func(symbol string) bool { _, known := w.closes[dayKey{symbol, today}]; return known })
	w.mu.Unlock()
	if len(unknown) == 0 {
		return
	}
	symbol := unknown[round%len(unknown)]
	bars, err := w.history(symbol)
	if err != nil {
		return
	}
	var last market.Price
	if len(bars) > 0 {
		last = bars[len(bars)-1].Close
	}
	w.update(func() { w.closes[dayKey{symbol, today}] = last })
}

// Account is an answer that may be too long to listen to in full.
type Account struct {
	Lead  string
	Items []string
	// Data is the same answer as a value.
	Data any
}

const maxSpokenItems = 6

// String is all of it, an item to a line.
func (a Account) String() string { return strings.Join(append([]string{a.Lead}, a.Items...), "\n") }

// Speech leaves the rest of a long list to the screen.
func (a Account) Speech() string {
	items := a.Items
	if more := len(items) - maxSpokenItems; more > 1 {
		items = append(items[:maxSpokenItems:maxSpokenItems], fmt.Sprintf("And %d more on the screen.", more))
	}
	return strings.Join(append([]string{a.Lead}, items...), " ")
}

func texts[T fmt.Stringer](items []T) []string {
	lines := make([]string, len(items))
	for at, item := range items {
		lines[at] = item.String()
	}
	return lines
}
