package practice

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/practice/tape"
)

const (
	lowestPrice, highestPrice = 2 * market.Cent, 25_000 * market.Dollar
	longestAdvance            = 366 * 24 * time.Hour
)

func findStock(symbol string) (*tape.Stock, error) {
	if stock := tape.Find(symbol); stock != nil {
		return stock, nil
	}
	return nil, fmt.Errorf("%.40q is not a stock or fund of the practice market", symbol)
}

// Now is the practice market's time.
func (b *Broker) Now() (now time.Time) {
	b.read(func() { now = b.Time })
	return now
}

// SetPrice moves a stock and its options at once. The walk carries on from there.
func (b *Broker) SetPrice(symbol string, price market.Price) error {
	stock, err := findStock(symbol)
	if err != nil {
		return err
	}
	if price < lowestPrice || price > highestPrice {
		return fmt.Errorf("a practice price is between %s and %s", lowestPrice.Dollars(), highestPrice.Dollars())
	}
	return b.update(func() error {
		b.Tape.SetPrice(stock, b.lastTraded(), price)
		return nil
	})
}

// Advance moves the market's clock forward, playing out all that happens on the way.
func (b *Broker) Advance(by time.Duration) error {
	if by <= 0 || by > longestAdvance {
		return errors.New("the practice market moves forward only, by at most a year at a time")
	}
	return b.update(func() error {
		b.Ahead += by
		b.catchUp()
		return nil
	})
}

// Ledger is the broker's own record, to check a client against.
type Ledger struct {
	Now                      time.Time
	Cash, Equity, LastEquity decimal.Decimal
	// Orders and Activities are oldest first. A fill's OrderID is its whole order's, not its leg's.
	Orders     []market.Order
	Activities []market.Activity
	// Positions are in order of symbol.
	Positions []market.Position
}

// Held is the signed quantity of a symbol.
func (l Ledger) Held(symbol string) decimal.Decimal {
	if at := slices.IndexFunc(l.Positions, func(p market.Position) bool { return p.Symbol == symbol }); at >= 0 {
		return l.Positions[at].Quantity
	}
	return decimal.Zero
}

// Ledger is the record as of now. Callers must not change an order's Legs.
func (b *Broker) Ledger() (ledger Ledger) {
	b.read(func() {
		ledger = Ledger{
			Now: b.Time, Cash: b.Cash, Equity: b.equity(), LastEquity: b.LastEquity,
			Orders: make([]market.Order, len(b.orders)), Activities: make([]market.Activity, len(b.activities)),
		}
		for at, o := range b.orders {
			ledger.Orders[at] = o.snapshot()
		}
		for at, line := range b.activities {
			ledger.Activities[at] = line.Activity
		}
		for _, held := range b.Holdings {
			price := b.quote(held.Symbol).Mid()
			ledger.Positions = append(ledger.Positions, market.Position{
				Symbol: held.Symbol, Quantity: held.Quantity, AveragePrice: held.Average, Price: price,
				DayProfit: worth(held.Symbol, held.Quantity, price-held.DayBasis),
			})
		}
	})
	return ledger
}

func (o *order) snapshot() market.Order {
	copied := o.Order
	if !o.Status.Final() {
		copied.LegPrices = slices.Clone(o.LegPrices)
	}
	return copied
}

// Quote is the true quote of a symbol, whatever the feed reports, or false if it is not listed.
func (b *Broker) Quote(symbol string) (quote market.Quote, listed bool) {
	b.read(func() {
		if _, listed = b.listed(symbol); listed {
			quote = b.quote(symbol)
		}
	})
	return quote, listed
}

// Trade is a market order from the broker's own app, for a signed quantity. It
// passes the usual checks, then fills whole and at once, at any hour for shares.
func (b *Broker) Trade(symbol string, quantity int64) error {
	return b.update(func() error {
		o, err := b.submit(b.marketOrder(symbol, decimal.NewFromInt(quantity)))
		if err == nil {
			b.fillNow(o)
		}
		return err
	})
}

// Liquidate is the broker closing one holding at the market, whatever that
// leaves uncovered, after cancelling the orders in it.
func (b *Broker) Liquidate(symbol string) error {
	return b.update(func() error {
		held := b.held(symbol)
		if held.IsZero() {
			return fmt.Errorf("%s is not held", symbol)
		}
		target := instrumentOf(symbol)
		b.endOrders(market.StatusCanceled, func(it instrument) bool { return it == target })
		b.fillNow(b.accept(b.marketOrder(symbol, held.Neg())))
		return nil
	})
}

func (b *Broker) marketOrder(symbol string, quantity decimal.Decimal) market.OrderRequest {
	side := market.Buy
	if quantity.IsNegative() {
		side = market.Sell
	}
	return market.OrderRequest{
		Legs:     []market.Leg{{Symbol: symbol, Side: side, Ratio: 1, Closing: b.closes(symbol, side)}},
		Quantity: quantity.Abs(), Type: market.MarketOrder, TimeInForce: market.Day,
	}
}

func (b *Broker) fillNow(o *order) {
	prices, _ := b.fillPrices(o)
	b.fill(o, o.Quantity, prices)
}

// Assign assigns so many short contracts early.
func (b *Broker) Assign(symbol string, contracts int64) error {
	return b.update(func() error {
		contract, isOption := market.ParseContract(symbol)
		if !isOption || contracts < 1 || b.held(symbol).IntPart() > -contracts {
			return fmt.Errorf("the account is not short %d of the option %s", contracts, symbol)
		}
		b.deliver(contract, decimal.NewFromInt(-contracts))
		return nil
	})
}

// Split gives ratio shares for each one, and ratio contracts at a divided strike
// for each option. Working orders in the stock and its options are cancelled.
func (b *Broker) Split(symbol string, ratio int64) error {
	stock, err := findStock(symbol)
	if err != nil {
		return err
	}
	if ratio < 2 || ratio > largestRatio {
		return fmt.Errorf("a split gives between 2 and %d shares for each", largestRatio)
	}
	return b.update(func() error {
		b.endOrders(market.StatusCanceled, func(it instrument) bool { return it.stock == stock })
		b.Tape.Split(stock, b.lastTraded(), ratio)
		b.split(symbol, ratio)
		return nil
	})
}

// Transfer deposits cash, or withdraws it when the amount is negative.
func (b *Broker) Transfer(amount decimal.Decimal) error {
	return b.update(func() error {
		line := activity{Type: "CSD", Activity: market.Activity{Kind: market.ActivityTransfer, Amount: amount}}
		if amount.IsNegative() {
			line.Type = "CSW"
		}
		if amount.Neg().GreaterThan(b.buyingPower()) {
			return errors.New("the account has less free cash than that")
		}
		b.book(line)
		return nil
	})
}

// SetOptionsLevel sets what the account may open, from 0 to 3.
func (b *Broker) SetOptionsLevel(level int) {
	b.read(func() {
		b.OptionsLevel = level
		b.changed()
	})
}

// SetQuoteFault spoils the reported quotes of a symbol; a stock's fault covers
// its options too. Orders still fill at true prices. Like the switches below,
// it lasts until it is changed or the broker is closed.
func (b *Broker) SetQuoteFault(symbol string, fault QuoteFault) {
	b.read(func() {
		delete(b.faults, symbol)
		if stock := instrumentOf(symbol).stock; stock != nil && fault != NoFault {
			b.faults[symbol] = quoteFault{kind: fault, since: b.lastTraded(), spot: b.Tape.Price(stock, b.lastTraded())}
		}
	})
}

// SetIndicative puts the account on the free data plan, or back on the paid one.
func (b *Broker) SetIndicative(on bool) { b.read(func() { b.indicative = on }) }

// HoldFills stops orders from filling until it is turned off.
func (b *Broker) HoldFills(on bool) {
	b.read(func() {
		b.holdFills = on
		b.match()
	})
}

// HoldCancels leaves cancelled orders in pending_cancel, where they can still fill, until it is turned off.
func (b *Broker) HoldCancels(on bool) {
	b.read(func() {
		b.holdCancels = on
		for _, o := range slices.Clone(b.working) {
			if !on && o.Status == market.StatusPendingCancel {
				b.setStatus(o, market.StatusCanceled)
			}
		}
	})
}
