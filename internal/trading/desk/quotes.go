package desk

import (
	"maps"
	"slices"
	"time"

	"outcry/internal/market"
	"outcry/internal/trading/strategy"
)

const (
	quotesEvery       = time.Second
	closedQuotesEvery = 30 * time.Second
	// heardFor is how long a quote counts without the feed repeating it.
	heardFor = 5 * time.Second
)

// heardQuote is a quote with the moment at which it was asked for.
type heardQuote struct {
	market.Quote
	heardAt time.Duration
}

type pollState struct {
	running, hurried  bool
	dueAt             time.Duration
	started, finished int
	epoch             int
}

// current is the quotes of the legs and their stock that were heard lately.
func (s *state) current(legs strategy.Legs, sources ...map[string]heardQuote) map[string]market.Quote {
	current := make(map[string]market.Quote, len(legs))
	for _, leg := range legs {
		newest := s.quotes[leg.Symbol]
		for _, source := range sources {
			if quote := source[leg.Symbol]; quote.heardAt > newest.heardAt {
				newest = quote
			}
		}
		if newest.heardAt != 0 && (s.since(newest.heardAt) <= heardFor || !s.marketOpen()) {
			current[leg.Symbol] = newest.Quote
		}
	}
	return current
}

// fresh is the net quote of legs, unless it is missing, crossed or older than the position's rules allow.
func (s *state) fresh(p *position, legs strategy.Legs) (market.Quote, bool) {
	net, ok := legs.Net(s.current(legs))
	return net, ok && !s.stale(p, net)
}

func (s *state) stale(p *position, quote market.Quote) bool {
	return s.marketNow().Sub(quote.At) > s.rulesOf(p).MaxQuoteAge
}

func (m *machine) scheduleQuotes() {
	if m.polling.running || !m.due(m.polling.dueAt) && !m.polling.hurried {
		return
	}
	m.polling.hurried = false
	watched := map[string]bool{}
	add := func(legs strategy.Legs, underlying string) {
		watched[underlying] = true
		for _, leg := range legs {
			watched[leg.Symbol] = true
		}
	}
	for _, p := range m.Positions {
		add(p.Legs, p.Underlying)
	}
	for _, e := range m.pendingEntries() {
		add(e.Legs, e.Legs.Underlying())
	}
	if len(watched) == 0 {
		return
	}
	m.polling.running = true
	m.polling.started++
	m.do(readQuotes{slices.Sorted(maps.Keys(watched)), m.now.Elapsed, m.polling.epoch})
}

// pendingEntries is the entries that may soon be gated: the staged one, and the opening halves of rolls.
func (s *state) pendingEntries() (pending []*entry) {
	if s.staged != nil && s.staged.entry != nil {
		pending = append(pending, s.staged.entry)
	}
	for _, i := range s.Intents {
		if i.then != nil {
			pending = append(pending, i.then)
		}
	}
	return pending
}

type readQuotes struct {
	symbols []string
	askedAt time.Duration
	epoch   int
}

func (r readQuotes) perform(w *world) event {
	// The feed returns what it could read; a symbol that is missing goes stale by itself.
	quotes, err := w.feed.Quotes(r.symbols)
	if err != nil {
		w.log.Debug().Err(err).Msg("reading quotes")
	}
	return quotesRead{r, quotes}
}

type quotesRead struct {
	readQuotes
	quotes map[string]market.Quote
}

func (q quotesRead) apply(m *machine) {
	m.polling.running = false
	m.polling.finished++
	if q.epoch != m.polling.epoch {
		return
	}
	wait := closedQuotesEvery
	if m.marketOpen() {
		wait = quotesEvery
	}
	m.polling.dueAt = q.askedAt + wait
	merged := maps.Clone(m.quotes)
	maps.DeleteFunc(merged, func(_ string, quote heardQuote) bool { return m.since(quote.heardAt) > 2*closedQuotesEvery })
	m.quotes = withQuotes(merged, heard(q.quotes, q.askedAt))
	for _, p := range m.Positions {
		if p.held() {
			m.filterMark(p)
		}
	}
}

func heard(quotes map[string]market.Quote, at time.Duration) map[string]heardQuote {
	stamped := make(map[string]heardQuote, len(quotes))
	for symbol, quote := range quotes {
		stamped[symbol] = heardQuote{quote, at}
	}
	return stamped
}

// withQuotes is a new map with the later of each symbol's quotes.
func withQuotes(known, added map[string]heardQuote) map[string]heardQuote {
	merged := make(map[string]heardQuote, len(known)+len(added))
	maps.Copy(merged, known)
	for symbol, quote := range added {
		if quote.heardAt >= merged[symbol].heardAt {
			merged[symbol] = quote
		}
	}
	return merged
}
