package optimizer

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/trading/strategy"
)

// Config is one point of a grid: a value for some parameters. The rest stay as the note has them.
type Config struct {
	values [len(parameters)]float64
	// given has a bit for each parameter with a value.
	given uint32
}

// Of is a strategy's value of every parameter that affects it, for its first symbol.
func Of(rules backtest.Strategy, style backtest.Style) (config Config) {
	for at, p := range parameters {
		switch {
		case p.entry != nil && (p.kind == "" || p.kind == rules.Entry.Kind):
			config = config.with(at, get(p.entry(&rules.Entry)))
		case p.rules != nil && p.affects(style):
			config = config.with(at, get(p.rules(&rules.Rules[0])))
		}
	}
	return config
}

func (c Config) with(at int, value float64) Config {
	c.values[at], c.given = value, c.given|1<<at
	return c
}

func (c Config) each() iter.Seq2[*parameter, float64] {
	return func(yield func(*parameter, float64) bool) {
		for at := range parameters {
			if c.given&(1<<at) != 0 && !yield(&parameters[at], c.values[at]) {
				return
			}
		}
	}
}

func (c Config) entry(base strategy.Entry) strategy.Entry {
	for p, value := range c.each() {
		if p.entry != nil {
			set(p.entry(&base), value)
		}
	}
	return base
}

// Apply lays the values over a strategy, which is left unchanged.
func (c Config) Apply(base backtest.Strategy) backtest.Strategy {
	applied := backtest.Strategy{Entry: c.entry(base.Entry), Rules: slices.Clone(base.Rules)}
	for p, value := range c.each() {
		for at := 0; p.rules != nil && at < len(applied.Rules); at++ {
			set(p.rules(&applied.Rules[at]), value)
		}
	}
	return applied
}

// String is the values in a line, such as "fast 10, slow 60, stop 5%".
func (c Config) String() string {
	var pairs []string
	for p, value := range c.each() {
		pairs = append(pairs, strings.TrimPrefix(p.name+" "+p.format(value), "kind "))
	}
	return strings.Join(pairs, ", ")
}

// MarshalJSON writes an object of the values as the note spells them.
func (c Config) MarshalJSON() ([]byte, error) {
	values := map[string]string{}
	for p, value := range c.each() {
		values[p.name] = p.format(value)
	}
	return json.Marshal(values)
}

// NoteLines is the values as front matter for the strategy note. Those of the
// structure go under each symbol given, or with none, in its general section.
func (c Config) NoteLines(structure market.Structure, symbols ...string) string {
	var entry, rules []string
	for p, value := range c.each() {
		if line := p.name + ": " + p.format(value); p.entry != nil {
			entry = append(entry, line)
		} else {
			rules = append(rules, line)
		}
	}
	rules = section(string(structure), rules)
	if len(symbols) > 0 {
		var overrides []string
		for _, symbol := range symbols {
			overrides = append(overrides, section(fmt.Sprintf("%q", symbol), rules)...)
		}
		rules = section("symbols", overrides)
	}
	return strings.Join(append(section("entry", entry), rules...), "\n") + "\n"
}

func section(key string, lines []string) (nested []string) {
	if len(lines) > 0 {
		nested = append(nested, key+":")
	}
	for _, line := range lines {
		nested = append(nested, "  "+line)
	}
	return nested
}
