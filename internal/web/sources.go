package web

import (
	"context"
	"strings"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/models"
	"outcry/internal/watch/fresh"
)

// sources is all that is too slow to read while drawing. The ages of market
// data leave most of the free plan's rate limit to orders and stops.
type sources struct {
	quotes   fresh.Cache[string, market.Quote]
	bars     fresh.Cache[chartView, []market.Bar]
	chains   fresh.Cache[chainWeek, market.Chain]
	greeks   fresh.Cache[string, map[string]*market.Greeks]
	books    fresh.Cache[booksView, *booksFigures]
	pictures fresh.Cache[int64, [][]byte]
	reports  fresh.Cache[only, []report.Entry]
	models   fresh.Cache[only, []llm.Loaded]
	gpu      fresh.Cache[only, models.GPU]
}

// only is the key of a source with one answer.
type only struct{}

// redraw is published when something that no other event tells of has changed.
type redraw struct{}

func source[K comparable, V any](s *Server, cache *fresh.Cache[K, V], maxAge time.Duration, load func(K) (V, error)) {
	cache.MaxAge, cache.Load, cache.Loaded = maxAge, load, func() { s.Bus.Publish(redraw{}) }
}

func (s *Server) openSources() {
	pace := time.Second
	if s.Snapshot().Account == market.Practice {
		pace /= 10
	}
	from := &s.sources
	source(s, &from.quotes, 10*pace, func(symbol string) (market.Quote, error) {
		quotes, err := s.Feed.Quotes([]string{symbol})
		return quotes[symbol], err
	})
	source(s, &from.bars, 60*pace, s.loadBars)
	source(s, &from.chains, 20*pace, s.loadChain)
	source(s, &from.greeks, 30*pace, s.loadGreeks)
	source(s, &from.books, 10*time.Second, s.loadBooks)
	source(s, &from.pictures, time.Minute, func(id int64) ([][]byte, error) {
		draft, err := s.Books.Draft(context.Background(), id)
		if err != nil {
			return nil, err
		}
		return s.Books.Pictures(context.Background(), draft)
	})
	source(s, &from.reports, 10*time.Second, func(only) ([]report.Entry, error) { return s.Shelf.List() })
	source(s, &from.models, 5*time.Second, func(only) ([]llm.Loaded, error) { return s.Models() })
	source(s, &from.gpu, 5*time.Second, func(only) (models.GPU, error) { return models.FindGPU(), nil })
}

// loadGreeks takes option symbols parted by spaces.
func (s *Server) loadGreeks(symbols string) (map[string]*market.Greeks, error) {
	options, err := s.Feed.Options(strings.Fields(symbols))
	greeks := map[string]*market.Greeks{}
	for _, option := range options {
		greeks[option.Symbol()] = option.Greeks
	}
	return greeks, err
}
