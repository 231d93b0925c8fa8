package practice

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/market/symbols"
)

// lastCalendarYears is how far ahead the calendar reaches.
const lastCalendarYears = 3

func (b *Broker) getAccount(*call) (any, error) {
	free := b.buyingPower().Round(2).String()
	return struct {
		ID                 string `json:"id"`
		Status             string `json:"status"`
		Currency           string `json:"currency"`
		Multiplier         string `json:"multiplier"`
		Cash               string `json:"cash"`
		Equity             string `json:"equity"`
		LastEquity         string `json:"last_equity"`
		BuyingPower        string `json:"buying_power"`
		OptionsBuyingPower string `json:"options_buying_power"`
		OptionsLevel       int    `json:"options_trading_level"`
		TradingBlocked     bool   `json:"trading_blocked"`
	}{
		ID: b.uuid(0), Status: "ACTIVE", Currency: "USD", Multiplier: "1", Cash: b.Cash.String(), Equity: b.equity().String(),
		LastEquity: b.LastEquity.String(), BuyingPower: free, OptionsBuyingPower: free, OptionsLevel: b.OptionsLevel,
	}, nil
}

type wirePosition struct {
	AssetID     string       `json:"asset_id"`
	Symbol      string       `json:"symbol"`
	Exchange    string       `json:"exchange"`
	AssetClass  string       `json:"asset_class"`
	Marginable  bool         `json:"asset_marginable"`
	Side        string       `json:"side"`
	Quantity    string       `json:"qty"`
	Available   string       `json:"qty_available"`
	Average     market.Price `json:"avg_entry_price"`
	Price       market.Price `json:"current_price"`
	LastPrice   market.Price `json:"lastday_price"`
	Value       string       `json:"market_value"`
	Cost        string       `json:"cost_basis"`
	Gain        string       `json:"unrealized_pl"`
	GainShare   string       `json:"unrealized_plpc"`
	DayGain     string       `json:"unrealized_intraday_pl"`
	DayShare    string       `json:"unrealized_intraday_plpc"`
	ChangeToday string       `json:"change_today"`
}

func (b *Broker) getPositions(*call) (any, error) {
	positions, stakes := make([]wirePosition, len(b.Holdings)), b.stakes()
	for at, held := range b.Holdings {
		it, sign := instrumentOf(held.Symbol), float64(held.Quantity.Sign())
		price, last := b.quoteAt(it, b.lastTraded()).Mid(), b.quoteAt(it, b.today.lastClose).Mid()
		dollars := func(perShare market.Price) string { return worth(held.Symbol, held.Quantity, perShare).String() }
		share := func(sign float64, base market.Price) string {
			return strconv.FormatFloat(sign*float64(price-base)/float64(max(base, 1)), 'f', 6, 64)
		}
		reserved, _ := b.heldForOrders(held.Symbol)
		side, available := "long", held.Quantity.Sub(reserved).Sub(b.sharesCoveringCalls(held.Symbol, stakes))
		if sign < 0 {
			side, available = "short", held.Quantity.Add(reserved)
		}
		positions[at] = wirePosition{
			AssetID: b.assetID(held.Symbol), Symbol: held.Symbol, AssetClass: assetClass(held.Symbol), Side: side,
			Quantity: held.Quantity.String(), Available: available.String(), Average: held.Average, Price: price, LastPrice: last,
			Value: dollars(price), Cost: dollars(held.Average), Gain: dollars(price - held.Average), GainShare: share(sign, held.Average),
			DayGain: dollars(price - held.DayBasis), DayShare: share(sign, held.DayBasis), ChangeToday: share(1, last),
		}
	}
	return positions, nil
}

type wireActivity struct {
	ID       string          `json:"id"`
	Type     string          `json:"activity_type"`
	Symbol   string          `json:"symbol,omitempty"`
	Quantity decimal.Decimal `json:"qty,omitzero"`
	Price    market.Price    `json:"price,omitzero"`

	Time     time.Time   `json:"transaction_time,omitzero"`
	FillType string      `json:"type,omitempty"`
	Side     market.Side `json:"side,omitempty"`
	OrderID  string      `json:"order_id,omitempty"`
	Done     string      `json:"cum_qty,omitempty"`
	Left     string      `json:"leaves_qty,omitempty"`

	Date   market.Date `json:"date,omitzero"`
	Amount string      `json:"net_amount,omitempty"`
	Status string      `json:"status,omitempty"`
}

func (line activity) wire() wireActivity {
	wire := wireActivity{ID: line.ID, Type: line.Type, Symbol: line.Symbol, Quantity: line.Quantity, Price: line.Price}
	if line.Kind != market.ActivityFill {
		wire.Date, wire.Amount, wire.Status = line.Date, line.Amount.String(), "executed"
		return wire
	}
	wire.Time, wire.FillType, wire.Side, wire.OrderID = line.At, "fill", market.Buy, line.LegID
	wire.Quantity, wire.Done, wire.Left = line.Quantity.Abs(), line.Done.String(), line.Left.String()
	if line.Quantity.IsNegative() {
		wire.Side = market.Sell
	}
	if line.Left.IsPositive() {
		wire.FillType = "partial_fill"
	}
	return wire
}

// getActivities lists by id, as Alpaca does, which puts a day's other lines before its fills.
func (b *Broker) getActivities(c *call) (any, error) {
	direction, token := -1, c.query.Get("page_token")
	if c.query.Get("direction") == "asc" {
		direction = 1
	}
	var lines []*activity
	recent := b.activitiesAfter(c.moment("after", time.Time{}))
	for at := range recent {
		if token == "" || strings.Compare(recent[at].ID, token) == direction {
			lines = append(lines, &recent[at])
		}
	}
	slices.SortStableFunc(lines, func(x, y *activity) int { return direction * strings.Compare(x.ID, y.ID) })
	listed := make([]wireActivity, min(len(lines), c.number("page_size", 100, 1, 100)))
	for at := range listed {
		listed[at] = lines[at].wire()
	}
	return listed, nil
}

func (b *Broker) getClock(*call) (any, error) {
	clock := b.clock()
	return map[string]any{
		"timestamp": clock.Now.In(market.NewYork), "is_open": clock.Open, "next_open": clock.NextOpen, "next_close": clock.NextClose,
	}, nil
}

func (b *Broker) getCalendar(c *call) (any, error) {
	type wireDay struct {
		Date         market.Date `json:"date"`
		Open         string      `json:"open"`
		Close        string      `json:"close"`
		SessionOpen  string      `json:"session_open"`
		SessionClose string      `json:"session_close"`
		Settlement   market.Date `json:"settlement_date"`
	}
	days, last := []wireDay{}, b.today.Date.AddDays(lastCalendarYears*366)
	for date, end := max(c.date("start", b.today.Date), 1), min(c.date("end", last), last); date <= end; date++ {
		session, trades := b.calendarSession(date)
		if !trades {
			continue
		}
		opens, closes := session.Open.Format("15:04"), strings.Replace(session.Close.Format("15:04"), "00:00", "24:00", 1)
		days = append(days, wireDay{date, opens, closes, opens[:2] + opens[3:], closes[:2] + closes[3:], date})
	}
	return days, nil
}

func (b *Broker) getAssets(*call) (any, error) {
	var assets []map[string]any
	for _, listing := range symbols.All() {
		assets = append(assets, map[string]any{
			"id": b.assetID(listing.Symbol), "class": "us_equity", "exchange": "NYSE", "symbol": listing.Symbol, "name": listing.Name(),
			"status": "active", "tradable": true, "marginable": false, "shortable": true, "fractionable": true, "attributes": []string{"has_options"},
		})
	}
	return assets, nil
}
