package strategy

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

func TestSymbolOverridesKeepEveryOtherRule(t *testing.T) {
	rules, err := ParseRules("s.md", []byte("---\ntags: [trading]\nshares:\n  target: 0.3\nsymbols:\n  tsla:\n    shares:\n      stop: 10%\n---\nprose"))
	require.NoError(t, err)
	want := DefaultRules().Shares
	want.Target = 0.3
	require.Equal(t, want, rules.For("F", market.Shares))
	want.Stop = 0.1
	require.Equal(t, want, rules.For("TSLA", market.Shares))
	require.Equal(t, market.Fraction(0.15), DefaultRules().Shares.Target, "the defaults must not be changed")
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"---\nshares:\n  stpo: 5%\n---\n":                        `s.md:3: unknown key "stpo"`,
		"---\nshares:\n  stop: 5\n---\n":                         "s.md:3: shares.stop is 500%; it must be from 0% to 100% (did you mean 5%?)",
		"---\nshares:\n  stop:\n---\n":                           "the value is missing",
		"---\nshares:\n  stop: -5%\n---\n":                       "s.md:3: shares.stop is -5%",
		"---\nsymbols:\n  F:\n    shares:\n      size: 9\n---\n": "s.md:5: shares.size is 900%",
		"---\nsymbols: [F]\n---\n":                               "s.md:2: symbols takes",
		"---\nentry:\n  fast: 60\n---\n":                         "entry.slow is 50; it must be from 61",
		"---\nshares:\n  stop: 5%\n":                             `no closing "---"`,
		"":                                                       "there are no rules",
	} {
		_, err := ParseRules("s.md", []byte(text))
		require.ErrorContains(t, err, want)
	}
}

func TestNoteSavedOnWindowsReadsTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), NoteName)
	require.NoError(t, os.WriteFile(path, []byte("\ufeff---\r\nshares:\r\n  stop: 7 %\r\n---\r\n"), 0o600))
	rules, err := ReadRules(path)
	require.NoError(t, err)
	require.InDelta(t, 0.07, float64(rules.Shares.Stop), 1e-12)
}

func FuzzParseRules(f *testing.F) {
	f.Add(DefaultRules().Text())
	f.Add("---\nsymbols: {F: {spreads: {stop: none}}}\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		if rules, err := ParseRules(NoteName, []byte(text)); err == nil {
			require.NoError(t, rules.Validate())
		}
	})
}
