package intent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

// Each line of testdata is "sentence => what outcry route prints for it".
func wordings(t testing.TB) map[string]string {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	results := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			sentence, result, _ := strings.Cut(strings.TrimSpace(line), " => ")
			results[sentence] = result
		}
	}
	require.Greater(t, len(results), 400)
	return results
}

func TestWordings(t *testing.T) {
	router := newRouter()
	for sentence, result := range wordings(t) {
		assert.Equal(t, result, router.Route(sentence, corpus.Now).String(), sentence)
	}
}

func TestJSONHasOnlyWhatWasSpoken(t *testing.T) {
	const text = "Buy two Nvidia January 15th 140 calls at 2.50."
	encoded, err := json.Marshal(newRouter().Route(text, corpus.Now))
	require.NoError(t, err)
	require.JSONEq(t, `{"text":"`+text+`","intent":"order","side":"buy","symbol":"NVDA","quantity":"2","right":"call","strike":"140","expiry":"2027-01-15","limit":"2.5"}`, string(encoded))
}

func TestDatesCountFromTheDayInNewYork(t *testing.T) {
	for _, test := range []struct{ now, expiry, wanted string }{
		{"2027-01-08T15:00:00Z", "this Friday", "2027-01-08"},
		{"2027-01-09T03:00:00Z", "this Friday", "2027-01-08"},
		{"2027-01-09T15:00:00Z", "this Friday", "2027-01-15"},
		{"2027-01-08T15:00:00Z", "next Friday", "2027-01-15"},
		{"2027-01-05T15:00:00Z", "next Friday", "2027-01-15"},
		{"2026-12-20T15:00:00Z", "January 15", "2027-01-15"},
		{"2027-01-20T15:00:00Z", "the 19th", "2027-02-19"},
		{"2027-01-20T15:00:00Z", "monthly", "2027-02-19"},
		{"2027-01-20T15:00:00Z", "June monthly", "2027-06-17"}, // the Friday is Juneteenth, observed
		{"2027-12-31T15:00:00Z", "tomorrow", "2028-01-01"},
	} {
		now, err := time.Parse(time.RFC3339, test.now)
		require.NoError(t, err)
		assert.Equal(t, test.wanted, newRouter().Route("buy 2 SPY 600 puts expiring "+test.expiry, now).Expiry.String(), test)
	}
	december := newRouter().Route("buy SPY puts for next month", market.NewDate(2026, time.December, 31).At(12, 0))
	require.Equal(t, "2027-01-01 2027-01-31", december.ExpiryFrom.String()+" "+december.ExpiryTo.String())
}

func TestAddressing(t *testing.T) {
	router := newRouter()
	for text, addressed := range map[string]bool{
		"Computer, buy 10 Apple": true, "hey computer what's the weather": true, "buy 10 Apple, computer": true, "show my positions computer": true,
		"Computers.": true, "Compute her, quote Apple": true, "computer " + strings.Repeat("and so on ", 40): true,
		"buy 10 Apple": false, "I bought a new computer": false, "computers are great": false, "sell my Dell computer": false,
		"buy 10 shares of Super Micro Computer": false,
	} {
		assert.Equal(t, addressed, router.Route(text, corpus.Now).Addressed, text)
	}
	require.True(t, router.Route("Computers, buy 10 Apple", corpus.Now).Guessed)
	require.Equal(t, intent.Halt, router.RouteAddressed("halt", corpus.Now).Intent)
}

func TestCompleteMeansThatNothingCanFollow(t *testing.T) {
	for text, complete := range map[string]bool{
		"halt trading": true, "autopilot off": true, "brief me": true, "why was that refused": true,
		"buy some NVDA calls": false, "close my Apple": false, "make it twenty": false, "send it": false, "Holt trading": false, "buy calls": false,
	} {
		assert.Equal(t, complete, newRouter().Route(text, corpus.Now).Complete, text)
	}
}

func TestEveryStartOfACommandBegins(t *testing.T) {
	router := newRouter()
	for _, line := range corpus.Commands() {
		words := strings.Fields(line.Spoken)
		for length := range len(words) + 1 {
			assert.True(t, router.Begins(strings.Join(words[:length], " ")), words[:length])
		}
	}
	for _, text := range []string{"by ten", "buy ten chairs", "buy ten shares of Acme", "what's the weather", "buy sell"} {
		assert.False(t, router.Begins(text), text)
	}
	require.Subset(t, router.Vocabulary(), []string{"buy", "what's", "fifteenth", "Nvidia", "NVDA", "computer"})
}
