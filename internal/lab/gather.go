package lab

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/trading/backtest"
)

const mostSymbols = 500

// past is the bars gathered for a request.
type past struct {
	instruments []backtest.Instrument
	sources     []report.Source
	notes       []string
	simulated   bool
}

func (w *work) gather(ctx context.Context) error {
	switch {
	case len(w.Symbols)+len(w.BarFiles) == 0:
		return errors.New("name a symbol, or give a file with --bars")
	case len(w.Symbols) > mostSymbols || len(w.BarFiles) > mostSymbols:
		return fmt.Errorf("that is over the limit of %d symbols", mostSymbols)
	case w.To != 0 && w.From > w.To:
		return fmt.Errorf("the start, %s, is after the end, %s", w.From, w.To)
	case w.ChainFile != "" && (w.Style == backtest.Shares || w.Modelled):
		return errors.New("a chain file needs a --structure that trades options, and no --modelled")
	case len(w.BarFiles) > 0 && w.Minutes != 0:
		return errors.New("--minutes is for bars from the broker; a file's own interval is used")
	}
	read := w.readFiles
	if len(w.BarFiles) == 0 {
		read = w.fetch
	}
	if err := read(ctx); err != nil {
		return err
	}
	return w.readChains()
}

func (w *work) add(symbol, origin string, bars []market.Bar, chains backtest.Chains) error {
	if bars = backtest.Between(bars, w.From, w.To); len(bars) == 0 {
		return fmt.Errorf("%s has no bars of %s in the dates asked for", origin, symbol)
	}
	w.instruments = append(w.instruments, backtest.Instrument{Symbol: symbol, Bars: bars, Chains: chains})
	w.sources = append(w.sources, report.Source{
		Symbol: symbol, Origin: origin, Bars: len(bars), First: market.DateOf(bars[0].Time), Last: market.DateOf(bars[len(bars)-1].Time),
	})
	return nil
}

// unfitInSymbol keeps a name from a file plain text in a terminal, a note and a spreadsheet.
var unfitInSymbol = regexp.MustCompile(`^[=-]|[^A-Z0-9.^=-]`)

// readFiles lets the request's symbols pick among several series, or name a single one.
func (w *work) readFiles(ctx context.Context) error {
	missing := slices.Clone(w.Symbols)
	for _, path := range w.BarFiles {
		all, err := datafile.ReadBars(path)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if len(all) == 1 && len(w.BarFiles) == 1 && len(w.Symbols) == 1 {
			all[0].Symbol = w.Symbols[0]
		}
		for _, series := range all {
			symbol := unfitInSymbol.ReplaceAllString(series.Symbol, "_")
			if len(w.Symbols) > 0 && !slices.Contains(w.Symbols, symbol) {
				continue
			}
			if err := w.add(symbol, fmt.Sprintf("%s (%s)", path, series.Format), series.Bars, nil); err != nil {
				return err
			}
			missing = slices.DeleteFunc(missing, func(wanted string) bool { return wanted == symbol })
		}
		for _, note := range all[0].Notes {
			w.notes = append(w.notes, path+": "+note)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the files hold no bars of %s", missing[0])
	}
	if len(w.instruments) > mostSymbols {
		return fmt.Errorf("the files hold over the limit of %d symbols", mostSymbols)
	}
	return nil
}

func (w *work) readChains() error {
	if w.ChainFile == "" {
		return nil
	}
	snapshots, err := datafile.ReadChains(w.ChainFile)
	if err != nil {
		return err
	}
	var symbols []string
	used := false
	for at := range w.instruments {
		instrument := &w.instruments[at]
		if w.sources[at].Bars > int(w.sources[at].Last-w.sources[at].First)+1 {
			return errors.New("a chain file has one quote a day, so it needs daily bars")
		}
		if file := backtest.NewChainFile(instrument.Symbol, snapshots); len(file) > 0 {
			instrument.Chains, used = file, true
		}
		symbols = append(symbols, instrument.Symbol)
	}
	if !used {
		return fmt.Errorf("%s has options on %.20q, but the bars are of %s; name the symbol before --bars if they are the same",
			w.ChainFile, snapshots[0].Underlying, strings.Join(symbols, ", "))
	}
	return nil
}
