package practice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/practice/tape"
)

const (
	// freeDelay is how old data must be for the free plan.
	freeDelay = 15 * time.Minute
	// optionHistoryDays is how long before its expiry a contract has bars.
	optionHistoryDays = 250
	newsDays          = 90
	daysToPayment     = 14
)

type wireBar struct {
	At      time.Time `json:"t"`
	Open    float64   `json:"o"`
	High    float64   `json:"h"`
	Low     float64   `json:"l"`
	Close   float64   `json:"c"`
	Volume  int64     `json:"v"`
	Trades  int64     `json:"n"`
	Average float64   `json:"vw"`
}

func (c *call) period() time.Duration {
	text := c.query.Get("timeframe")
	for unit, length := range map[string]time.Duration{"Min": time.Minute, "Hour": time.Hour, "Day": tape.Day} {
		digits, named := strings.CutSuffix(text, unit)
		if count, err := strconv.Atoi(digits); named && err == nil && count >= 1 && count <= int(tape.Day/length) {
			return time.Duration(count) * length
		}
	}
	c.bad("timeframe")
	return tape.Day
}

func (b *Broker) stockSeries(stock *tape.Stock, adjusted bool) tape.Series {
	price := b.Tape.Price
	if adjusted {
		price = b.Tape.AdjustedPrice
	}
	return tape.Series{
		Symbol: stock.Symbol, Session: b.tapeSession, Last: b.lastTraded(), DailyVolume: 20e6,
		Price: func(at time.Time) market.Price { return price(stock, at) },
	}
}

func (b *Broker) optionSeries(it instrument) tape.Series {
	series := tape.Series{
		Symbol: it.contract.Symbol(), Last: b.lastTraded(), DailyVolume: 1500,
		Price: func(at time.Time) market.Price { return b.quoteAt(it, at).Mid().Round(market.Cent) },
		Session: func(date market.Date) (market.Session, bool) {
			if date < it.contract.Expiry-optionHistoryDays {
				return market.Session{}, false
			}
			return b.tapeSession(date)
		},
	}
	if b.hasExpired(it.contract) {
		series.Last = it.contract.Expiry.At(16, 0)
	}
	return series
}

func (b *Broker) getStockBars(c *call) (any, error) {
	var all []tape.Series
	for _, symbol := range c.list("symbols") {
		if stock := tape.Find(symbol); stock != nil {
			all = append(all, b.stockSeries(stock, cmp.Or(c.query.Get("adjustment"), "raw") != "raw"))
		}
	}
	return b.bars(c, all)
}

func (b *Broker) getOptionBars(c *call) (any, error) {
	var all []tape.Series
	for _, symbol := range c.optionSymbols() {
		if it := instrumentOf(symbol); it.isOption && it.stock != nil && b.Tape.Lists(it.stock, it.contract, min(b.today.Date, it.contract.Expiry)) {
			all = append(all, b.optionSeries(it))
		}
	}
	return b.bars(c, all)
}

// bars pages by a token that names the next bar's symbol and time, so that no page computes another's.
func (b *Broker) bars(c *call, all []tape.Series) (any, error) {
	latest := b.Time
	if b.indicative {
		latest = latest.Add(-freeDelay)
	}
	from, to := c.moment("start", b.today.Date.At(0, 0)), c.moment("end", latest)
	if b.indicative && to.After(latest) {
		return nil, errRecentSIP
	}
	period, room := c.period(), c.number("limit", 1000, 1, 10000)
	resumeSymbol, resumeAt, _ := strings.Cut(c.query.Get("page_token"), "@")
	slices.SortFunc(all, func(x, y tape.Series) int { return strings.Compare(x.Symbol, y.Symbol) })
	bars := map[string][]wireBar{}
	for _, series := range all {
		start := from
		if series.Symbol < resumeSymbol || bars[series.Symbol] != nil {
			continue
		}
		if second, err := strconv.ParseInt(resumeAt, 10, 40); err == nil && series.Symbol == resumeSymbol {
			start = time.Unix(second, 0)
		}
		for bar := range b.Tape.Bars(series, period, start, to) {
			if room--; room < 0 {
				return map[string]any{"bars": bars, "next_page_token": fmt.Sprint(series.Symbol, "@", bar.Time.Unix())}, nil
			}
			bars[series.Symbol] = append(bars[series.Symbol], wireBar{
				At: bar.Time.UTC(), Open: bar.Open.Float(), High: bar.High.Float(), Low: bar.Low.Float(), Close: bar.Close.Float(),
				Volume: bar.Volume, Trades: 1 + bar.Volume/100, Average: ((bar.High + bar.Low + bar.Close) / 3).Float(),
			})
		}
	}
	return map[string]any{"bars": bars, "next_page_token": nil}, nil
}

// getNews tells of each finished session's move, and says in each story that it is simulated.
func (b *Broker) getNews(c *call) (any, error) {
	stories := []map[string]any{}
	from, to := c.moment("start", b.today.lastClose), c.moment("end", b.Time)
	for date := b.today.Date; date > b.today.Date-newsDays; date-- {
		session, trades := b.tapeSession(date)
		if !trades || session.Close.After(b.Time) || session.Close.After(to) || session.Close.Before(from) {
			continue
		}
		for _, symbol := range c.list("symbols") {
			if stock := tape.Find(symbol); stock != nil {
				stories = append(stories, b.story(stock, session))
			}
		}
	}
	if c.query.Get("sort") == "asc" {
		slices.Reverse(stories)
	}
	stories, next := page(c, stories, 10, 50)
	return map[string]any{"news": stories, "next_page_token": next}, nil
}

func (b *Broker) story(stock *tape.Stock, session market.Session) map[string]any {
	opened, closed := b.Tape.AdjustedPrice(stock, session.Open), b.Tape.AdjustedPrice(stock, session.Close)
	verb := "rises"
	if closed < opened {
		verb = "falls"
	}
	summary := fmt.Sprintf("A simulated story from the practice market: %s opened at %s and closed at %s on %s.",
		stock.Symbol, opened.Dollars(), closed.Dollars(), session.Date.Format("January 2"))
	return map[string]any{
		"id": int64(session.Date)<<16 | int64(uint16(tape.Key(stock.Symbol))), "author": "Practice market", "source": "practice",
		"headline":   fmt.Sprintf("%s %s %.1f%% in practice trading", stock.Name(), verb, 100*math.Abs(closed.Float()/opened.Float()-1)),
		"created_at": session.Close.UTC(), "updated_at": session.Close.UTC(), "summary": summary, "content": summary,
		"images": []string{}, "symbols": []string{stock.Symbol},
	}
}

// getCorporateActions files a dividend under the day that it is paid, as Alpaca does.
func (b *Broker) getCorporateActions(c *call) (any, error) {
	from, to := c.date("start", b.today.Date), min(c.date("end", b.today.Date), b.today.Date.AddDays(lastCalendarYears*366))
	dividends := []map[string]any{}
	for _, symbol := range c.list("symbols") {
		stock := tape.Find(symbol)
		if stock == nil {
			continue
		}
		for _, dividend := range stock.Dividends(from-daysToPayment, to-daysToPayment) {
			dividends = append(dividends, map[string]any{
				"id": b.assetID(symbol + dividend.ExDate.String()), "symbol": symbol, "cusip": "", "rate": dividend.Amount.Float(),
				"special": false, "foreign": false, "ex_date": dividend.ExDate, "process_date": dividend.ExDate + daysToPayment,
			})
		}
	}
	dividends, next := page(c, dividends, 100, 1000)
	return map[string]any{"corporate_actions": map[string]any{"cash_dividends": dividends}, "next_page_token": next}, nil
}
