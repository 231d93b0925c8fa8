package desk

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/events"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/market/symbols"
	"outcry/internal/practice"
	"outcry/internal/store"
	"outcry/internal/trading/strategy"
)

// monday is mid-morning on an ordinary trading day.
var monday = market.NewDate(2027, time.January, 4).At(10, 0)

// disk is an account's folder and its real SQLite journal.
type disk struct {
	folder  string
	journal *sql.DB
	// rival is a second connection, which can hold the write lock.
	rival  *sql.DB
	locked *sql.Tx
}

func newDisk(t testing.TB) *disk {
	d := &disk{folder: t.TempDir()}
	for _, db := range []**sql.DB{&d.journal, &d.rival} {
		var err error
		*db, err = store.Open(t.Context(), filepath.Join(d.folder, "journal.db"), store.JournalSchema)
		require.NoError(t, err)
		(*db).SetMaxOpenConns(1)
		t.Cleanup(func() { _ = (*db).Close() })
	}
	// Crashes here are of the process, not the machine, and nothing may wait on real time.
	d.exec(t, `PRAGMA synchronous = OFF; PRAGMA busy_timeout = 0`)
	t.Cleanup(func() { d.mend(t) })
	return d
}

func (d *disk) exec(t testing.TB, statement string) {
	_, err := d.journal.Exec(statement)
	require.NoError(t, err)
}

func (d *disk) lock(t testing.TB) {
	if d.locked == nil {
		var err error
		d.locked, err = d.rival.Begin()
		require.NoError(t, err)
	}
}

// fill leaves the database no room to grow.
func (d *disk) fill(t testing.TB) {
	if d.locked == nil {
		d.exec(t, `VACUUM; PRAGMA max_page_count = 1`)
	}
}

func (d *disk) mend(t testing.TB) {
	if d.locked != nil {
		require.NoError(t, d.locked.Rollback())
		d.locked = nil
	}
	d.exec(t, `PRAGMA max_page_count = 1000000`)
}

func (d *disk) wipe(t testing.TB) {
	d.mend(t)
	d.exec(t, `DELETE FROM trail; DELETE FROM desk`)
	require.NoError(t, os.RemoveAll(filepath.Join(d.folder, "latch")))
}

// rig runs the real machine, adapter and journal against the practice broker, on one goroutine and a simulated clock.
type rig struct {
	testing.TB
	*disk
	broker  *practice.Broker
	options Options
	rules   *strategy.Rules
	m       *machine
	w       *world
	runs    int

	now instant
	// true is the world's time, from which the machine's wall clock may be set off.
	true time.Time

	effects []effect
	results []event
	notices []events.Notice
	tickets []Ticket
	// intercept, if set, stands between the adapter and the broker's trading API.
	intercept func(request *http.Request, pass http.RoundTripper) (*http.Response, error)
	// watch, if set, sees each effect as the machine asks for it.
	watch    func(effect)
	feedDown bool
}

type setting func(*practice.Options, *Options)

func withCash(dollars market.Price) setting {
	return func(p *practice.Options, _ *Options) { p.Cash = dollars * market.Dollar }
}

func withLimits(change func(*Options)) setting {
	return func(_ *practice.Options, o *Options) { change(o) }
}

func newRig(t testing.TB, settings ...setting) *rig {
	r := rigOn(t, newDisk(t), settings...)
	r.start()
	r.pass(time.Second)
	return r
}

func rigOn(t testing.TB, d *disk, settings ...setting) *rig {
	r := &rig{TB: t, disk: d, true: monday, now: instant{monday, time.Hour}, rules: strategy.DefaultRules()}
	r.options = Options{Folder: d.folder, Journal: d.journal, Bus: &events.Bus{}, Log: zerolog.Nop()}
	require.NoError(t, config.Defaults().Section("breakers", &r.options.Limits))
	opening := practice.Options{Settings: practice.Settings{Seed: 1, FollowCalendar: true}, Now: func() time.Time { return r.true }}
	for _, set := range settings {
		set(&opening, &r.options)
	}
	var err error
	r.broker, err = practice.Open(opening)
	require.NoError(t, err)

	direct := r.broker.Endpoint()
	data, trading := direct, direct
	data.Transport = feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		if r.feedDown {
			return reply(http.StatusBadGateway, ""), nil
		}
		return direct.Transport.RoundTrip(request)
	})
	r.options.Feed, err = feed.New(data)
	require.NoError(t, err)
	trading.Unmetered, trading.Transport = false, feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		if r.intercept != nil {
			return r.intercept(request, direct.Transport)
		}
		return direct.Transport.RoundTrip(request)
	})
	if r.options.Endpoint.Kind != "" {
		trading.Kind = r.options.Endpoint.Kind
	}
	r.options.Endpoint = trading
	return r
}

func reply(status int, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
}

// bodyOf reads a request's body and leaves it readable.
func bodyOf(request *http.Request) []byte {
	if request.Body == nil {
		return nil
	}
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

// start is a fresh process: all that was in flight is gone, and only the disk and the broker remain.
func (r *rig) start() {
	r.runs++
	r.effects, r.results = nil, nil
	var err error
	r.m, r.w, err = assemble(r.Context(), r.options, r.now, fmt.Sprintf("r%dx", r.runs))
	require.NoError(r, err)
	r.w.elapsed = func() time.Duration { return r.now.Elapsed }
	r.step(command(func(m *machine) { m.setRules(r.rules, nil) }))
}

func (r *rig) step(happened event) {
	for _, e := range r.m.Step(r.now, happened) {
		if r.watch != nil {
			r.watch(e)
		}
		switch published, _ := e.(publish); value := published.value.(type) {
		case events.Notice:
			r.notices = append(r.notices, value)
		case Ticket:
			r.tickets = append(r.tickets, value)
		default:
			r.effects = append(r.effects, e)
		}
	}
}

func (r *rig) perform(at int) {
	e := r.effects[at]
	r.effects = slices.Delete(r.effects, at, at+1)
	result := e.perform(r.w)
	r.results = append(r.results, result)
}

func (r *rig) deliver(at int) {
	result := r.results[at]
	r.results = slices.Delete(r.results, at, at+1)
	r.step(result)
}

// drain finishes all that is in flight, in order, with no time passing.
func (r *rig) drain() {
	for rounds := 0; len(r.effects)+len(r.results) > 0; rounds++ {
		if rounds > 5000 {
			r.Fatalf("the desk never comes to rest: %T", r.effects)
		}
		if len(r.results) == 0 {
			r.perform(0)
		}
		r.deliver(0)
	}
}

func (r *rig) elapse(by time.Duration) {
	r.true, r.now = r.true.Add(by), instant{r.now.Wall.Add(by), r.now.Elapsed + by}
}

// pass lets time go by with the desk running.
func (r *rig) pass(span time.Duration) {
	r.until(span, func() bool { return false })
}

func (r *rig) until(span time.Duration, done func() bool) bool {
	const stride = 500 * time.Millisecond
	for r.drain(); span > 0 && !done(); span -= stride {
		r.elapse(stride)
		r.step(tick{})
		r.drain()
	}
	return done()
}

// sleep is the machine suspended: the wall clock runs on, and elapsed time does not.
func (r *rig) sleep(span time.Duration) {
	r.true, r.now.Wall = r.true.Add(span), r.now.Wall.Add(span)
	r.step(tick{})
}

func (r *rig) sleepUntil(moment time.Time) {
	r.sleep(moment.Sub(r.true))
	r.pass(3 * time.Second)
}

func (r *rig) do(change func(*machine) error) (err error) {
	r.step(command(func(m *machine) { err = change(m) }))
	return err
}

func (r *rig) preview(action Action) (Ticket, error) {
	r.m.serial++
	return r.m.frozen().previewOrder(r.w, Order{Action: action, Origin: User, Trace: fmt.Sprint("t", r.runs, "x", r.m.serial)})
}

// stage previews, stages and reads back.
func (r *rig) stage(action Action) (Ticket, error) {
	ticket, err := r.preview(action)
	if err != nil {
		return ticket, err
	}
	return ticket, r.do(func(m *machine) error {
		if ticket, err = m.stage(ticket); err != nil {
			return err
		}
		return m.readBack(ticket.ID)
	})
}

func (r *rig) confirm(ticket Ticket) (text string, err error) {
	return text, r.do(func(m *machine) error { text, err = m.confirm(ticket.ID); return err })
}

// order is a whole turn that must succeed, with no time for it to fill.
func (r *rig) order(action Action) Ticket {
	r.Helper()
	ticket, err := r.stage(action)
	require.NoError(r, err)
	_, err = r.confirm(ticket)
	require.NoError(r, err)
	return ticket
}

// fill is order, and time enough to walk to the far side.
func (r *rig) fill(action Action) Ticket {
	r.Helper()
	ticket := r.order(action)
	r.pass(12 * time.Second)
	return ticket
}

func (r *rig) refusal(action Action) *Refusal {
	r.Helper()
	_, err := r.stage(action)
	var refusal *Refusal
	require.ErrorAs(r, err, &refusal)
	return refusal
}

func codes(refusal *Refusal) (found []string) {
	for _, check := range refusal.Checks.Failed() {
		found = append(found, check.Code)
	}
	return found
}

func (r *rig) halt() {
	_ = r.do(func(m *machine) error { m.trip("you asked"); return nil })
}

func (r *rig) flatten() {
	_ = r.do(func(m *machine) error { _, err := CloseEverything{}.carryOut(m, "flatten"); return err })
}

func (r *rig) editRules(front string) {
	rules, err := strategy.ParseRules("strategy.md", []byte("---\n"+front+"\n---\n"))
	if err == nil {
		r.rules = rules
	}
	r.step(command(func(m *machine) { m.setRules(rules, err) }))
}

func (r *rig) snapshot() *Snapshot { return r.m.frozen().snapshot() }

func (r *rig) held(symbol string) int64 { return r.broker.Ledger().Held(symbol).IntPart() }

func (r *rig) spot(symbol string) market.Price {
	quote, _ := r.broker.Quote(symbol)
	return quote.Mid()
}

func (r *rig) movePrice(symbol string, factor float64) {
	require.NoError(r, r.broker.SetPrice(symbol, r.spot(symbol).Scale(factor).Round(market.Cent)))
}

// orders is the broker's own record of the orders whose client id begins so.
func (r *rig) orders(why purpose) []market.Order {
	return filter(r.broker.Ledger().Orders, func(o market.Order) bool { return strings.HasPrefix(o.ClientID, idPrefix+"-"+string(why)) })
}

func (r *rig) open(why purpose) []market.Order {
	return filter(r.orders(why), func(o market.Order) bool { return !o.Status.Final() })
}

// told is how many notices contain the text.
func (r *rig) told(text string) int {
	return len(filter(r.notices, func(n events.Notice) bool { return strings.Contains(n.Text, text) }))
}

func (r *rig) requireTold(text string) {
	r.Helper()
	require.Positive(r, r.told(text), "no notice has %q in %v", text, r.notices)
}

func count(n int64) decimal.Decimal { return decimal.NewFromInt(n) }

func shares(side market.Side, symbol string, quantity int64) Trade {
	return Trade{Request: strategy.Request{Shape: strategy.Stock, Side: side, Symbol: symbol, Quantity: count(quantity)}}
}

func options(side market.Side, shape strategy.Shape, symbol string, right market.Right, quantity int64) Trade {
	return Trade{Request: strategy.Request{Shape: shape, Side: side, Symbol: symbol, Right: right, Quantity: count(quantity)}, ToOpen: true}
}

func buyCalls(symbol string, quantity int64) Trade {
	return options(market.Buy, strategy.Single, symbol, market.Call, quantity)
}

func (t Trade) at(limit market.Price) Trade {
	t.Limit = limit
	return t
}

func closeAll(symbol string) Close { return Close{Selector: Selector{Symbol: symbol}} }

func practiceStocks(n int) (stocks []string) {
	for _, listing := range symbols.All()[:n] {
		stocks = append(stocks, listing.Symbol)
	}
	return stocks
}
