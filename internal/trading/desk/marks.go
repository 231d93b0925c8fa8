package desk

import (
	"time"

	"outcry/internal/events"
	"outcry/internal/market"
	model "outcry/internal/market/pricing"
	"outcry/internal/trading/strategy"
)

// A quote becomes a mark at once when it is near what the last trusted mark and
// the stock's move since then predict. Any other must prove that it is no bad tick.
const (
	// wideOptions and wideShares are the widths, as shares of the value, beyond which a midpoint says little.
	wideOptions = 0.25
	wideShares  = 0.005
	// optionLeeway and shareLeeway are how far from the prediction a quote is believed at once.
	optionLeeway = 0.10
	shareLeeway  = 0.02
	// splitSized is a jump in the stock that may be a split, of five for four or more.
	splitSized = 0.18

	// firmPatience is how long a tight quote must stand when no newer one repeats it.
	firmPatience = 5 * time.Second
	// loosePatience is how long a wide or indicative quote must hold against the stock, as after a fall in volatility.
	loosePatience = 90 * time.Second
	unpricedAfter = time.Minute
	unpricedEvery = 2 * time.Minute
)

// anchor is the last trusted valuation.
type anchor struct {
	Value market.Price `json:"value"`
	// Spot, At and Mids let each option leg be priced again for another moment.
	Spot market.Price   `json:"spot,omitempty"`
	At   time.Time      `json:"at,omitzero"`
	Mids []market.Price `json:"mids,omitempty"`
}

// watch is the state of a position's mark filter.
type watch struct {
	mark   market.Price
	priced bool
	// pricedAt is when a mark was last believed, and quotedAt when any fresh quote was seen.
	pricedAt, quotedAt, alarmAt time.Duration
	doubt                       *doubt
	jump                        *jump
}

// doubt is a quote that has yet to be believed.
type doubt struct {
	value    market.Price
	quotedAt time.Time
	seenAt   time.Duration
}

// jump is a move in the stock that the desk must ask the broker about.
type jump struct {
	seenAt time.Duration
	// syncs counts the readings of the broker begun before it was seen.
	syncs int
}

func (m *machine) startWatching(p *position) {
	p.State, p.Anchor, p.watch = strategy.ExitState{Peak: p.Basis}, anchor{Value: p.Basis}, watch{pricedAt: m.now.Elapsed}
	if net, quoted := m.fresh(p, p.Legs); quoted && (net.Mid()-p.Basis).Abs() <= net.Width()+leeway(p) {
		m.setAnchor(p, net.Mid())
	}
}

func (m *machine) filterMark(p *position) {
	net, quoted := p.Legs.Net(m.current(p.Legs))
	if quoted && net.At.After(m.marketNow().Add(time.Minute)) {
		m.sync.wantedDeep = true // the broker's clock has moved on
	}
	// Out of hours the stock moves and its options do not, so nothing then is a mark.
	if p.priced = false; !quoted || !m.marketOpen() {
		return
	}
	p.quotedAt = m.now.Elapsed
	expected, wide, stale := m.expectedValue(p), isWide(p, net), m.stale(p, net)
	value := net.Mid()
	if wide {
		// A wide quote moves the mark only as far as it rules the prediction out.
		value = min(max(expected, net.Bid), net.Ask)
	}
	agrees := (value - expected).Abs() <= max(leeway(p), (expected-p.Anchor.Value).Abs()/2)
	// A quiet series keeps an old stamp. Its quote holds while a fresh stock bears it out.
	if _, spotIsFresh := m.spotOf(p); stale && (!agrees || !spotIsFresh || len(p.Anchor.Mids) == 0) {
		return
	}
	// Both are asked, so that their waits run side by side.
	believed, unsplit := agrees || m.outlastsDoubt(p, value, net, wide), m.rulesOutSplit(p)
	if p.Managed && (!believed || !unsplit) {
		return
	}
	if !stale && (!wide || !agrees || p.jump != nil) {
		m.setAnchor(p, value)
	}
	p.watch = watch{mark: value, priced: true, pricedAt: m.now.Elapsed, quotedAt: m.now.Elapsed}
}

func isWide(p *position, net market.Quote) bool {
	if p.isShares() {
		return net.Width() > max(net.Mid().Abs().Scale(wideShares), market.Cent)
	}
	return net.Width() > max(net.Mid().Abs().Scale(wideOptions), 5*market.Cent*market.Price(len(p.Legs)))
}

func leeway(p *position) market.Price {
	if p.isShares() {
		return p.Anchor.Value.Abs().Scale(shareLeeway)
	}
	return max(max(p.Anchor.Value.Abs(), p.Basis.Abs()).Scale(optionLeeway), 2*market.Cent)
}

// outlastsDoubt reports that a surprising value has stood long enough to be real.
func (m *machine) outlastsDoubt(p *position, value market.Price, net market.Quote, wide bool) bool {
	// A market that keeps running the same way confirms itself.
	if p.doubt == nil || (p.doubt.value < p.Anchor.Value) != (value < p.Anchor.Value) {
		p.doubt = &doubt{value: value, quotedAt: net.At, seenAt: m.now.Elapsed}
		return false
	}
	stood := m.since(p.doubt.seenAt)
	if !p.isShares() && (wide || net.Indicative) {
		return stood >= loosePatience
	}
	return net.At.After(p.doubt.quotedAt) || stood >= firmPatience
}

// rulesOutSplit reads the positions again before it believes a jump of the size of a split.
func (m *machine) rulesOutSplit(p *position) bool {
	before := p.Anchor.Spot
	if p.isShares() {
		before = p.Anchor.Value.Abs()
	}
	if spot, known := m.spotOf(p); !known || before == 0 || (spot-before).Abs() < before.Scale(splitSized) {
		p.jump = nil
		return true
	}
	if p.jump == nil {
		p.jump = &jump{m.now.Elapsed, m.sync.started}
		m.hurrySync()
	}
	if m.disputed(p) {
		return m.since(p.jump.seenAt) >= unpricedAfter
	}
	return m.sync.succeeded > p.jump.syncs || m.since(p.jump.seenAt) >= firmPatience
}

func (s *state) spotOf(p *position) (market.Price, bool) {
	quote, ok := s.fresh(p, strategy.Legs{{Symbol: p.Underlying, Side: market.Buy, Ratio: 1}})
	return quote.Mid(), ok
}

func (m *machine) setAnchor(p *position, value market.Price) {
	p.Anchor = anchor{Value: value}
	if spot, known := m.spotOf(p); known && !p.isShares() {
		p.Anchor.Spot, p.Anchor.At = spot, m.marketNow()
		for _, leg := range p.Legs {
			p.Anchor.Mids = append(p.Anchor.Mids, m.quotes[leg.Symbol].Mid())
		}
	}
}

// usualVolatility stands in where a leg's price implies none.
const usualVolatility = 0.3

// expectedValue carries the anchor to the present time and stock price, at its own volatility.
func (m *machine) expectedValue(p *position) market.Price {
	expected := p.Anchor.Value
	if len(p.Anchor.Mids) != len(p.Legs) {
		return expected
	}
	spot, known := m.spotOf(p)
	if !known {
		return expected
	}
	for at, contract := range p.Legs.Contracts() {
		then := model.For(contract, p.Anchor.Spot, p.Anchor.At, usualVolatility)
		if implied, ok := then.ImpliedVolatility(p.Anchor.Mids[at].Float()); ok {
			then.Volatility = implied
		}
		change := model.For(contract, spot, m.marketNow(), then.Volatility).Price() - then.Price()
		expected += market.PriceFromFloat(change) * market.Price(p.Legs[at].Side.Sign()*p.Legs[at].Ratio)
	}
	return expected
}

func (s *state) markOf(p *position) strategy.Mark {
	mark := strategy.Instant(s.marketNow().Unix(), p.mark)
	mark.Unpriced = !p.priced || s.since(p.pricedAt) > heardFor
	return mark
}

// unpriced reports a position whose stop or target cannot be watched.
func (s *state) unpriced(p *position) bool {
	return p.alarmAt != 0 && p.held() && s.since(p.pricedAt) > unpricedAfter
}

func (m *machine) alarmIfUnpriced(p *position, plan *strategy.Plan) {
	if plan.Stop == strategy.NoStop && plan.Target == strategy.NoTarget && plan.Trail == 0 {
		p.alarmAt = 0
		return
	}
	if m.since(p.pricedAt) > unpricedAfter && m.due(p.alarmAt) {
		p.alarmAt = m.after(unpricedEvery)
		m.tell(p, p.Trace, events.KindAlarm, "I have had no trustworthy price for %s for %d seconds, so I cannot watch its stop. New entries are off until I do.",
			p.describe(), m.since(p.pricedAt)/time.Second)
	}
}
