package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
	"outcry/internal/trading/desk"
	"outcry/internal/wording"
)

// Warning is a date that bears on something held or watched.
type Warning struct {
	Date   market.Date `json:"date"`
	Symbol string      `json:"symbol"`
	Text   string      `json:"text"`
	// key is the same for as long as it is the same warning.
	key string
}

func (w Warning) String() string { return w.Text }

// Warnings is those in force, soonest first. It never waits.
func (w *Watcher) Warnings() []Warning {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.warnings)
}

// warn gives each warning once, and only in market hours, so that none is spoken to an empty room at midnight.
func (w *Watcher) warn(ctx context.Context) {
	warnings := w.findWarnings(ctx)
	if !w.options.Snapshot().Clock.Open {
		return
	}
	for _, warning := range warnings {
		if w.warned[warning.key] || ctx.Err() != nil {
			continue
		}
		w.warned[warning.key] = true
		if first, err := w.change(context.WithoutCancel(ctx), `INSERT OR IGNORE INTO warned VALUES (?)`, warning.key); first > 0 || err != nil {
			w.announce(ctx, KindWarning, warning.Symbol, warning.Text)
		}
	}
}

// outlook is the days that warnings are given for.
type outlook struct {
	today, horizon market.Date
	// priced is false where the feed's prices and dividends are not those of the holding's market.
	priced bool
}

func (w *Watcher) outlookFrom(today market.Date, calendar market.Calendar, priced bool) outlook {
	horizon := today
	for range w.options.Settings.WarnDays {
		horizon = calendar.Next(horizon).Date
	}
	return outlook{today, horizon, priced}
}

func (o outlook) covers(day market.Date) bool { return day >= o.today && day <= o.horizon }

func (o outlook) when(day market.Date) string {
	switch day - o.today {
	case 0:
		return "today"
	case 1:
		return "tomorrow"
	default:
		return "on " + day.Format("Monday, January 2")
	}
}

func (w *Watcher) findWarnings(ctx context.Context) []Warning {
	snapshot := w.options.Snapshot()
	here := w.outlookFrom(market.DateOf(snapshot.Clock.Now), snapshot.Calendar, true)
	var warnings []Warning
	for _, symbol := range w.followed() {
		warnings = append(warnings, w.beforeEarnings(here, symbol)...)
	}
	for _, position := range snapshot.Positions {
		warnings = append(warnings, w.onPosition(here, position)...)
	}
	warnings = append(warnings, w.elsewhere(ctx, snapshot.Account)...)
	slices.SortFunc(warnings, func(a, b Warning) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.key, b.key)) })
	warnings = slices.CompactFunc(warnings, func(a, b Warning) bool { return a.key == b.key })
	w.update(func() { w.warnings = warnings })
	return warnings
}

func warning(topic, subject, symbol string, day market.Date, sentences ...string) []Warning {
	text := strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
	return []Warning{{Date: day, Symbol: symbol, Text: text, key: fmt.Sprint(topic, " ", subject, " ", day)}}
}

func (w *Watcher) beforeEarnings(days outlook, symbol string) []Warning {
	day := w.options.Earnings(symbol, days.today)
	if !days.covers(day) {
		return nil
	}
	return warning("earnings", symbol, symbol, day, fmt.Sprintf("%s reports earnings %s.", symbol, days.when(day)))
}

func (w *Watcher) onPosition(days outlook, position desk.Position) (warnings []Warning) {
	stock := position.Underlying
	if position.Legs.AreShares() {
		return w.beforeExDividend(days, stock, stock, "")
	}
	for _, leg := range position.Legs {
		if call, _ := market.ParseContract(leg.Symbol); leg.Side == market.Sell && call.Right == market.Call {
			warnings = append(warnings, w.beforeExDividend(days, stock, leg.Symbol, earlyAssignment(call, ""))...)
		}
	}
	expiry := position.Legs.Expiry()
	if !days.covers(expiry) {
		return warnings
	}
	plan := "Outcry will not close it for you."
	if !position.CloseBy.IsZero() {
		plan = fmt.Sprintf("Outcry closes it by %s %s.", position.CloseBy.Format("3:04 PM"), days.when(market.DateOf(position.CloseBy)))
	}
	return append(warnings, warning("expiry", position.ID, stock, expiry,
		fmt.Sprintf("Your position in %s expires %s.", position.Text, days.when(expiry)), w.moneyness(days, position.Legs.Contracts()...), plan)...)
}

// elsewhere goes by the real date, whatever the practice market's clock says.
func (w *Watcher) elsewhere(ctx context.Context, account market.AccountKind) (warnings []Warning) {
	if w.options.Books == nil {
		return nil
	}
	view, err := w.options.Books.View(ctx)
	if err != nil {
		// The books tell of their own failures.
		return nil
	}
	days := w.outlookFrom(w.options.Books.Today(), nil, account != market.Practice)
	for _, written := range report.WrittenIn(view.Holdings(report.Selection{}), days.today) {
		if !written.Account.Simulated() && written.Account != record.AlpacaAccount(account) {
			warnings = append(warnings, w.onWrittenElsewhere(days, written)...)
		}
	}
	return warnings
}

func (w *Watcher) onWrittenElsewhere(days outlook, written report.Written) []Warning {
	option, place := written.Contract, " at "+string(written.Account)
	stock, subject := option.Underlying(), string(written.Account)+" "+written.TradeID
	if option.Expiry < days.today {
		mine := fmt.Sprintf("my %s %s %ss", written.Account.Broker(), stock, option.Right)
		// The day is in the key, so that it is asked daily until it is answered.
		return warning("outcome", subject+days.today.String(), stock, option.Expiry,
			fmt.Sprintf("Your short %s%s is past its expiry. Was it assigned?", option, place),
			fmt.Sprintf("Say %s were assigned, or %s expired.", mine, mine), lotsToDeliver(written))
	}
	warnings := w.beforeEarnings(days, stock)
	if option.Right == market.Call {
		warnings = append(warnings, w.beforeExDividend(days, stock, subject, strings.TrimSpace(earlyAssignment(option, place)+" "+lotsToDeliver(written)))...)
	}
	if days.covers(option.Expiry) {
		warnings = append(warnings, warning("expiry", subject, stock, option.Expiry,
			fmt.Sprintf("Your short %s%s expires %s.", option, place, days.when(option.Expiry)), w.moneyness(days, option), lotsToDeliver(written))...)
	}
	return warnings
}

func earlyAssignment(call market.Contract, place string) string {
	return fmt.Sprintf("Your short %s%s may be assigned the day before, if it is in the money.", call, place)
}

func lotsToDeliver(written report.Written) string {
	if len(written.Cover) == 0 {
		return ""
	}
	lots := make([]string, len(written.Cover))
	for at, cover := range written.Cover {
		lots[at] = fmt.Sprintf("%s of %s", wording.Amount(cover.Shares, "share"), cover.LotID)
		if bought := cover.Lot().Acquired; bought != 0 {
			lots[at] += ", bought " + bought.Format("January 2, 2006")
		}
	}
	return fmt.Sprintf("On assignment, deliver %s. %s", strings.Join(lots, ", and "), report.ChoosingLots(written.Account))
}

func (w *Watcher) beforeExDividend(days outlook, stock, subject, consequence string) []Warning {
	if !days.priced {
		return nil
	}
	// A failure is tried again at the next look.
	dividends, _ := w.dividends.Get(dayKey{stock, days.today})
	for _, dividend := range dividends {
		if dividend.ExDate > days.today && days.covers(dividend.ExDate) {
			return warning("dividend", subject, stock, dividend.ExDate,
				fmt.Sprintf("%s goes ex-dividend %s, for %s a share.", stock, days.when(dividend.ExDate), dividend.Amount.Dollars()), consequence)
		}
	}
	return nil
}

func (w *Watcher) loadDividends(key dayKey) ([]market.Dividend, error) {
	return w.options.Feed.Dividends(key.symbol, key.today, key.today.AddDays(2*mostWarnDays))
}

// moneyness places the stock against the strike of a lone option.
func (w *Watcher) moneyness(days outlook, options ...market.Contract) string {
	if !days.priced || len(options) != 1 {
		return ""
	}
	stock := options[0].Underlying()
	quote, err := w.spots.Get(stock)
	switch spot := quote.Mid(); {
	case err != nil || !firm(quote):
		return ""
	case options[0].Intrinsic(spot) > 0:
		return fmt.Sprintf("With %s at %s it is in the money.", stock, spot.Dollars())
	default:
		return fmt.Sprintf("With %s at %s it is out of the money.", stock, spot.Dollars())
	}
}
