// Package bookstest makes the files that the books' tests and benchmark import.
package bookstest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
)

// Schwab is a history export of rows given oldest first, each as
// "date | action | symbol | quantity | price | fees". The amount is worked
// out, unless it follows as a seventh field; an eighth is the description.
func Schwab(rows ...string) []byte {
	var text strings.Builder
	text.WriteString(`"Date","Action","Symbol","Description","Quantity","Price","Fees & Comm","Amount"` + "\n")
	for _, row := range slices.Backward(rows) {
		cells := append(strings.Split(row, "|"), make([]string, 5)...)
		for at := range cells {
			cells[at] = strings.TrimSpace(cells[at])
		}
		date, action, symbol, quantity, price, fees, amount := cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]
		if day, err := market.ParseDate(date); err == nil {
			date = day.Format("01/02/2006")
		}
		if price != "" && amount == "" {
			cash := decimal.RequireFromString(quantity).Mul(decimal.RequireFromString(price))
			if strings.Contains(symbol, "/") {
				cash = cash.Shift(2)
			}
			if strings.HasPrefix(action, "Buy") {
				cash = cash.Neg()
			}
			amount = market.Dollars(cash.Sub(decimal.RequireFromString("0" + fees)))
		}
		fmt.Fprintf(&text, `"%s"`+"\n", strings.Join([]string{date, action, symbol, cells[7], quantity, price, fees, amount}, `","`))
	}
	return []byte(text.String())
}

// writer is a made-up person who runs the wheel on some stocks.
type writer struct {
	random *rand.Rand
	day    market.Date
	rows   []string
	shares map[string]int
	open   []written
}

type written struct {
	stock, right      string
	expiry            market.Date
	strike, contracts int
}

func (w written) symbol() string {
	return fmt.Sprintf("%s %s %d.00 %s", w.stock, w.expiry.Format("01/02/2006"), w.strike, w.right)
}

// History is rows for Schwab, complete from an empty account: shares bought
// and sold, and options written, repeated, bought back, expired and assigned.
func History(seed uint64, rows, stocks, rowsADay int) []string {
	w := &writer{random: rand.New(rand.NewPCG(seed, 1)), day: market.NewDate(2012, 1, 3), shares: map[string]int{}}
	for len(w.rows) < rows {
		for range 1 + w.random.IntN(rowsADay) {
			at := w.random.IntN(stocks)
			w.trade(fmt.Sprintf("Z%c%c", 'A'+at%26, 'A'+at/26%26))
		}
		w.open = slices.DeleteFunc(w.open, w.end)
		w.day = market.Calendar{}.Next(w.day).Date
	}
	return w.rows[:rows]
}

func (w *writer) add(action, symbol string, quantity int, rest string) {
	w.rows = append(w.rows, fmt.Sprintf("%s|%s|%s|%d|%s", w.day, action, symbol, quantity, rest))
}

func (w *writer) priced(cents int) string {
	return fmt.Sprintf("%s|0.%02d", decimal.New(int64(cents), -2), w.random.IntN(100))
}

func (w *writer) trade(stock string) {
	switch choice := w.random.IntN(10); {
	case choice < 2:
		count := 50 * (1 + w.random.IntN(4))
		w.shares[stock] += count
		w.add("Buy", stock, count, w.priced(4000+w.random.IntN(2000)))
	case choice < 4 && w.shares[stock] > 0:
		count := 1 + w.random.IntN(w.shares[stock])
		w.shares[stock] -= count
		w.add("Sell", stock, count, w.priced(4000+w.random.IntN(2000)))
	case choice < 6 && len(w.open) > 0:
		option := &w.open[w.random.IntN(len(w.open))]
		if option.contracts > 0 {
			option.contracts--
			w.add("Buy to Close", option.symbol(), 1, w.priced(5+w.random.IntN(300)))
		}
	default:
		expiry := market.Calendar{}.Next(w.day.AddDays(w.random.IntN(45))).Date
		option := written{stock, []string{"C", "C", "P"}[w.random.IntN(3)], expiry, 45 + w.random.IntN(10), 1 + w.random.IntN(2)}
		w.add("Sell to Open", option.symbol(), option.contracts, w.priced(20+w.random.IntN(300)))
		if w.random.IntN(8) == 0 {
			w.rows, option.contracts = append(w.rows, w.rows[len(w.rows)-1]), 2*option.contracts
		}
		w.open = append(w.open, option)
	}
}

func (w *writer) end(option written) (ended bool) {
	shares := 100 * option.contracts
	switch {
	case option.contracts == 0:
	case option.expiry > w.day:
		return false
	case w.random.IntN(3) > 0 || option.right == "C" && w.shares[option.stock] < shares:
		w.add("Expired", option.symbol(), option.contracts, "")
	case option.right == "C":
		w.shares[option.stock] -= shares
		w.add("Assigned", option.symbol(), option.contracts, "")
		w.add("Sell", option.stock, shares, w.priced(100*option.strike))
	default:
		w.shares[option.stock] += shares
		w.add("Assigned", option.symbol(), option.contracts, "")
		w.add("Buy", option.stock, shares, w.priced(100*option.strike))
	}
	return true
}
