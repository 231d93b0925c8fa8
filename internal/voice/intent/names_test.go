package intent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/market/symbols"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
	"outcry/internal/voice/spoken"
)

func TestEveryBuiltInNameAndTickerIsUnderstood(t *testing.T) {
	router := newRouter()
	for _, listing := range symbols.All() {
		for _, name := range append([]string{listing.Symbol, spoken.Words(listing.Symbol)}, listing.Names...) {
			for _, text := range []string{"buy ten shares of " + name, "buy some " + name + " calls", "close my " + name + " position", "quote " + name} {
				command := router.Route(text, corpus.Now)
				assert.True(t, command.Symbol == listing.Symbol && command.Intent != intent.Clarify && !command.Guessed, "%s: %s", text, command)
			}
		}
	}
}

func TestTheBrokersNames(t *testing.T) {
	router := newRouter()
	router.SetAssets([]market.Asset{
		{Symbol: "A", Name: "Agilent Technologies, Inc. Common Stock"},
		{Symbol: "EMR", Name: "Emerson Electric Company Common Stock"},
		{Symbol: "GD", Name: "General Dynamics Corporation"},
		{Symbol: "GIS", Name: "General Mills, Inc."},
		{Symbol: "MILK", Name: "Cash Cows Bond ETF"},
		{Symbol: "KMB", Name: "Kimberly-Clark Corporation"},
		{Symbol: "APLE", Name: "Apple Hospitality REIT, Inc."},
		{Symbol: "JOBY", Name: "Joby Aviation, Inc. Common Stock"},
		{Symbol: "JOBY.WS", Name: "Joby Aviation, Inc. Warrants"},
	})
	for text, wanted := range map[string]string{
		"quote Agilent":                      "quote symbol=A",
		"buy 10 General Mills":               "order quantity=10 side=buy symbol=GIS",
		"buy 10 kmb":                         "order quantity=10 side=buy symbol=KMB",
		"buy 10 Apple":                       "order quantity=10 side=buy symbol=AAPL",
		"buy 10 shares of Apple Hospitality": "order quantity=10 side=buy symbol=APLE",
		"buy some Joby Aviation calls":       "order right=call side=buy symbol=JOBY",
		"buy some MILK":                      "order side=buy symbol=MILK",
		"buy 10 shares of milk":              "order quantity=10 side=buy symbol=MILK (guessed)",
		"buy a call on General Dynamics":     "order quantity=1 right=call side=buy symbol=GD",
		"buy 10 shares of General":           "clarify quantity=10 side=buy asks: Which symbol?",
		"buy 10 shares of Emerson":           "clarify quantity=10 side=buy symbol=EMR asks: EMR, or AMZN?",
		"buy 10 shares of Emerson Electric":  "order quantity=10 side=buy symbol=EMR",
		"buy some milk":                      "none",
		"buy 2 milk":                         "none",
		"what's the price of milk":           "none",
	} {
		assert.Equal(t, wanted, router.Route(text, corpus.Now).String(), text)
	}
	onlyAmazonHeld := func(reading intent.Slots) bool { return reading.Symbol == "AMZN" }
	require.Equal(t, "close symbol=AMZN (guessed)", router.Route("close my Emerson position", corpus.Now).Settle(onlyAmazonHeld).String())
}

func TestTheUsersOwnWords(t *testing.T) {
	settings := intent.Settings{WakeWord: "Hey Jarvis", Aliases: map[string]string{"big blue": "ibm", "Google": "GOOG", "the brewer": "SAM"}}
	require.NoError(t, settings.Validate())
	router := intent.New(settings)
	for text, symbol := range map[string]string{"buy 10 Big Blue": "IBM", "quote Google": "GOOG", "quote the brewer": "SAM", "quote SAM": "SAM"} {
		assert.Equal(t, symbol, router.Route(text, corpus.Now).Symbol, text)
	}
	require.Equal(t, intent.Confirm, router.Route("Hey, Jarvis, send it.", corpus.Now).Intent)
	require.Equal(t, intent.None, router.Route("Computer, send it.", corpus.Now).Intent)
}

func TestSettingsThatCouldBeTakenForCommandsAreRefused(t *testing.T) {
	var defaults intent.Settings
	require.NoError(t, config.Defaults().Section("words", &defaults))
	require.Equal(t, "computer", defaults.WakeWord)
	for cause, settings := range map[string]intent.Settings{
		"one to three words": {WakeWord: "..."},
		`wake_word "don't"`:  {WakeWord: "don't"},
		`wake_word "should"`: {WakeWord: "should"},
		`alias "calls"`:      {WakeWord: "computer", Aliases: map[string]string{"calls": "IBM"}},
		"such as IBM":        {WakeWord: "computer", Aliases: map[string]string{"IBM": "big blue"}},
	} {
		assert.ErrorContains(t, settings.Validate(), cause)
	}
}
