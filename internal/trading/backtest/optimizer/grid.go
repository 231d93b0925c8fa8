package optimizer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"outcry/internal/trading/backtest"
	"outcry/internal/trading/strategy"
)

// MaxConfigs is the most that one study tries.
const MaxConfigs = 200_000

const maxAxisValues = 1000

// Grid gives some parameters their values, spelled as in the strategy note.
// A value may also be a range, from:to:step.
type Grid map[string][]string

// axes is a grid's values by parameter, in order and without repeats.
type axes [len(parameters)][]float64

func (g Grid) axes(style backtest.Style) (all axes, err error) {
	for _, name := range slices.Sorted(maps.Keys(g)) {
		at, err := find(name, style)
		if err != nil {
			return all, err
		}
		for _, text := range g[name] {
			values, err := parameters[at].spread(text)
			if err != nil {
				return all, err
			}
			if all[at] = append(all[at], values...); len(all[at]) > maxAxisValues {
				return all, fmt.Errorf("%s has over the limit of %d values", name, maxAxisValues)
			}
		}
		slices.Sort(all[at])
		all[at] = slices.Compact(all[at])
	}
	return all, nil
}

func (p parameter) spread(text string) (values []float64, err error) {
	for part := range strings.SplitSeq(text, ":") {
		value, err := p.parse(part)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if len(values) == 1 {
		return values, nil
	}
	if len(values) != 3 || p.unit == entryKind || values[0] > values[1] || values[2] == 0 {
		return nil, fmt.Errorf("%s: %q is not a range like 5:50:5 (from, to, step)", p.name, text)
	}
	from, to, step := values[0], values[1], values[2]
	values = nil
	for value := from; value <= to && len(values) <= maxAxisValues; value = tidy(value + step) {
		values = append(values, value)
	}
	return values, nil
}

func (a *axes) grid() Grid {
	grid := Grid{}
	for at, p := range parameters {
		for _, value := range a[at] {
			grid[p.name] = append(grid[p.name], p.format(value))
		}
	}
	return grid
}

// size counts the combinations, in which each kind of entry uses only its own parameters.
func (a *axes) size(usualKind string) (size float64) {
	for index, kind := range kinds {
		if !slices.Contains(a[0], float64(index)) && (a[0] != nil || kind != usualKind) {
			continue
		}
		product := 1.0
		for at, p := range parameters[1:] {
			if p.kind == "" || p.kind == kind {
				product *= float64(max(len(a[at+1]), 1))
			}
		}
		size += product
	}
	return size
}

// Spelled checks a grid and writes out every value in its one usual spelling.
func (g Grid) Spelled(style backtest.Style) (Grid, error) {
	all, err := g.axes(style)
	if err != nil {
		return nil, err
	}
	for at, p := range parameters {
		// A rule's range has no holes, so its ends stand for all its values.
		if values := all[at]; p.rules != nil && len(values) > 0 {
			for _, value := range []float64{values[0], values[len(values)-1]} {
				if err := checkRule(Config{}.with(at, value), style); err != nil {
					return nil, err
				}
			}
		}
	}
	return all.grid(), nil
}

// checkRule holds a value to what the strategy note would accept.
func checkRule(config Config, style backtest.Style) error {
	const place = "grid"
	_, err := strategy.ParseRules(place, []byte("---\n"+config.NoteLines(style.Structure())+"---\n"))
	if err != nil {
		_, problem, _ := strings.Cut(err.Error(), ": ")
		return errors.New(problem)
	}
	return nil
}

// Thinned drops values evenly from the longest axes until the grid is no larger than given.
func (g Grid) Thinned(style backtest.Style, note *strategy.Rules, most int) (Grid, error) {
	full, err := g.axes(style)
	if err != nil {
		return nil, err
	}
	thin := full
	for thin.size(note.Entry.Kind) > float64(max(most, len(kinds))) {
		longest := len(thin) - 1
		for at := longest; at > 0; at-- {
			if len(thin[at]) > len(thin[longest]) {
				longest = at
			}
		}
		all, kept := full[longest], make([]float64, len(thin[longest])-1)
		for at := range kept {
			kept[at] = all[at*(len(all)-1)/max(len(kept)-1, 1)]
		}
		thin[longest] = kept
	}
	return thin.grid(), nil
}

// Configs lists the combinations that make sense: none has a fast average as slow as its slow one.
func (g Grid) Configs(style backtest.Style, note *strategy.Rules) ([]Config, error) {
	g, err := g.Spelled(style)
	if err != nil {
		return nil, err
	}
	all, _ := g.axes(style)
	if size := all.size(note.Entry.Kind); size > MaxConfigs {
		return nil, fmt.Errorf("the grid has %.0f configurations, over the limit of %d", size, MaxConfigs)
	}
	configs := []Config{{}}
	for at, p := range parameters {
		if len(all[at]) > 0 && p.kind != "" && all[0] == nil && p.kind != note.Entry.Kind {
			return nil, fmt.Errorf("%s belongs to the %s entry, and the note's is %s; set the kind too", p.name, p.kind, note.Entry.Kind)
		}
		if p.rules != nil && parameters[at-1].rules == nil {
			if configs, err = sensibleEntries(configs, *note); err != nil {
				return nil, err
			}
		}
		if len(all[at]) == 0 {
			continue
		}
		crossed := make([]Config, 0, len(configs)*len(all[at]))
		for _, config := range configs {
			if p.kind != "" && p.kind != config.entry(note.Entry).Kind {
				crossed = append(crossed, config)
				continue
			}
			for _, value := range all[at] {
				crossed = append(crossed, config.with(at, value))
			}
		}
		configs = crossed
	}
	return configs, nil
}

// Only is the one configuration of a grid that gives each parameter one value.
func (g Grid) Only(style backtest.Style, note *strategy.Rules) (Config, error) {
	configs, err := g.Configs(style, note)
	if err != nil {
		return Config{}, err
	}
	if len(configs) > 1 {
		return Config{}, errors.New("a backtest takes one value for each parameter; use optimize for more")
	}
	return configs[0], nil
}

func sensibleEntries(configs []Config, note strategy.Rules) (kept []Config, err error) {
	usual := note.Entry
	for _, config := range configs {
		note.Entry = config.entry(usual)
		if note.Entry.Fast >= note.Entry.Slow || note.Entry.RSIMin > note.Entry.RSIMax {
			continue
		}
		if err := note.Validate(); err != nil {
			return nil, err
		}
		kept = append(kept, config)
	}
	if len(kept) == 0 {
		return nil, errors.New("no configuration in the grid makes sense: fast must be under slow, and rsi_min under rsi_max")
	}
	return kept, nil
}
