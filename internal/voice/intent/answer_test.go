package intent_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
	"outcry/internal/voice/spoken"
)

func everythingFits(intent.Slots) bool { return true }

func TestAnswersCompleteTheCommand(t *testing.T) {
	router := newRouter()
	for _, turns := range [][]string{
		{"buy some Apple options", "Puts.", "order right=put side=buy symbol=AAPL"},
		{"buy some Apple options", "ports", "order right=put side=buy symbol=AAPL (guessed)"},
		{"buy 5 SPY 600", "shares", "order quantity=5 side=buy symbol=SPY"},
		{"buy 2 options", "calls", "Target", "order quantity=2 right=call side=buy symbol=TGT"},
		{"buy 2 140 calls at $2.50", "NVDA", "order limit=2.5 quantity=2 right=call side=buy strike=140 symbol=NVDA"},
		{"10 shares of Apple", "Computer, sell.", "order quantity=10 side=sell symbol=AAPL"},
		{"10 shares of Apple", "Bye.", "order quantity=10 side=buy symbol=AAPL (guessed)"},
		{"by 10 shares of Acme", "I said Intel", "order quantity=10 side=buy symbol=INTC (guessed)"},
		{"sell shares of Apple", "eight", "order quantity=8 side=sell symbol=AAPL"},
		{"trim my Apple", "a quarter", "close fraction=0.25 symbol=AAPL"},
		{"close my position", "my Tesla puts", "close right=put symbol=TSLA"},
		{"move my stop on Apple", "$240", "move_stop stop=240 symbol=AAPL"},
		{"buy 2 NVDA February 30 140 calls", "February 19th", "order expiry=2027-02-19 quantity=2 right=call side=buy strike=140 symbol=NVDA"},
		{"buy 3 Tesla February 1900 puts", "300", "order expiry=2027-02-19 quantity=3 right=put side=buy strike=300 symbol=TSLA"},
		{"buy 2 NVDA 140 calls at two fifty", "$2.50", "order limit=2.5 quantity=2 right=call side=buy strike=140 symbol=NVDA"},
		{"buy 2 NVDA 140 calls at two fifty", "two fifty", "the second one", "order limit=250 quantity=2 right=call side=buy strike=140 symbol=NVDA"},
		{"buy Intel January 25 calls", "the 25th", "order expiry=2027-01-25 right=call side=buy symbol=INTC"},
		{"buy Intel January 25 calls", "the 25 strike", "order expiry_from=2027-01-04 expiry_to=2027-01-31 right=call side=buy strike=25 symbol=INTC"},
		{"buy 2 NVDA calls at 140", "the strike", "order quantity=2 right=call side=buy strike=140 symbol=NVDA (guessed)"},
		{"buy 5k of VOO", "shares", "order quantity=5000 side=buy symbol=VOO"},
		{"buy 5k of VOO", "$5,000", "order dollars=5000 side=buy symbol=VOO"},
	} {
		command := router.Route(turns[0], corpus.Now)
		for _, reply := range turns[1 : len(turns)-1] {
			command = command.Settle(everythingFits)
			assert.Equal(t, intent.Clarify, command.Intent, turns)
			command, _ = router.Answer(command, reply, corpus.Now)
		}
		assert.Equal(t, turns[len(turns)-1], command.String(), turns)
	}
}

func TestSayingBackOneOfTheChoicesNarrowsToIt(t *testing.T) {
	router := newRouter()
	tried := 0
	for sentence := range wordings(t) {
		asked := router.Route(sentence, corpus.Now).Settle(everythingFits)
		if asked.Missing != intent.ChoiceSlot {
			continue
		}
		for index, choice := range strings.Split(strings.TrimSuffix(asked.Question, "?"), ", or ") {
			tried++
			answer, _ := router.Answer(asked, spoken.Words(choice), corpus.Now)
			narrowed := answer.Intent == intent.Clarify && len(answer.Readings) < len(asked.Readings)
			assert.True(t, narrowed || answer.Intent == asked.Wanted && assert.ObjectsAreEqual(asked.Readings[index], answer.Slots), "%s: %s: %s", sentence, choice, answer)
		}
	}
	require.Greater(t, tried, 50)
}

func TestWhatIsNoAnswer(t *testing.T) {
	router := newRouter()
	for _, question := range []string{"10 shares of Apple", "buy 10 shares", "buy Apple options", "trim my Apple", "buy 5k of VOO"} {
		asked := router.Route(question, corpus.Now).Settle(everythingFits)
		require.Equal(t, intent.Clarify, asked.Intent)
		for _, reply := range []string{"", "cancel", "send it", "yes", "thank you", "so", "not Apple", "don't sell", "calls or puts", "quote Tesla", "buy 5 Tesla"} {
			_, answered := router.Answer(asked, reply, corpus.Now)
			assert.False(t, answered, "%s: %s", question, reply)
		}
	}
}

func TestChoosingAmongPositions(t *testing.T) {
	router := newRouter()
	held := []intent.Slots{
		{Symbol: "AAPL", Shares: true},
		{Symbol: "AAPL", Right: market.Call, Series: intent.Series{Strike: 250 * market.Dollar, Expiry: market.NewDate(2027, 1, 15)}},
		{Symbol: "AAPL", Right: market.Call, Series: intent.Series{Strike: 260 * market.Dollar, Expiry: market.NewDate(2027, 2, 19)}},
	}
	asked := router.Route("close Apple", corpus.Now).Choose(held)
	require.Equal(t, "Shares, or January 15 $250 strike calls, or February 19 $260 strike calls?", asked.Question)
	for reply, index := range map[string]int{"the shares": 0, "the first": 0, "250": 1, "the January ones": 1, "the two sixty calls": 2, "the last one": 2} {
		command, answered := router.Answer(asked, reply, corpus.Now)
		require.True(t, answered, reply)
		require.Equal(t, intent.Close, command.Intent, reply)
		require.Equal(t, held[index], command.Slots, reply)
	}
	narrowed, _ := router.Answer(asked, "the calls", corpus.Now)
	require.Equal(t, "January 15 $250 strike, or February 19 $260 strike?", narrowed.Question)
	for _, reply := range []string{"the puts", "the fourth", "270"} {
		_, answered := router.Answer(asked, reply, corpus.Now)
		require.False(t, answered, reply)
	}
}

func TestTheMarketSettlesANumber(t *testing.T) {
	heard := newRouter().Route("buy 100 Plug Power at 250", corpus.Now)
	near := func(quote market.Price) func(intent.Slots) bool {
		return func(reading intent.Slots) bool { return reading.Limit < 3*quote && quote < 3*reading.Limit }
	}
	require.Equal(t, "order limit=2.5 quantity=100 side=buy symbol=PLUG (guessed)", heard.Settle(near(2*market.Dollar)).String())
	require.Equal(t, "order limit=250 quantity=100 side=buy symbol=PLUG", heard.Settle(near(240*market.Dollar)).String())
	require.Equal(t, "order limit=250 quantity=100 side=buy symbol=PLUG", heard.Settle(near(30*market.Dollar)).String())
	require.Equal(t, "A limit of $250, or a limit of $2.50?", heard.Settle(everythingFits).Question)
}

func TestAmendments(t *testing.T) {
	router := newRouter()
	staged := router.Route("buy 2 NVDA January 15th 140 calls at $2.50", corpus.Now)
	for change, wanted := range map[string]string{
		"make it three":           "expiry=2027-01-15 limit=2.5 quantity=3 right=call side=buy strike=140 symbol=NVDA",
		"make it $500 worth":      "dollars=500 expiry=2027-01-15 limit=2.5 right=call side=buy strike=140 symbol=NVDA",
		"make it at the market":   "at_market=true expiry=2027-01-15 quantity=2 right=call side=buy strike=140 symbol=NVDA",
		"make it puts":            "expiry=2027-01-15 quantity=2 right=put side=buy strike=140 symbol=NVDA",
		"make it Tesla":           "expiry=2027-01-15 quantity=2 right=call side=buy symbol=TSLA",
		"make it 30 delta":        "delta=0.3 expiry=2027-01-15 quantity=2 right=call side=buy symbol=NVDA",
		"make it 45 days out":     "days_out=45 quantity=2 right=call side=buy strike=140 symbol=NVDA",
		"make it the 145s at 1.8": "expiry=2027-01-15 limit=1.8 quantity=2 right=call side=buy strike=145 symbol=NVDA",
		"make it ten shares":      "quantity=10 side=buy symbol=NVDA",
	} {
		assert.Equal(t, corpus.ParseFields(wanted), staged.Amend(router.Route(change, corpus.Now).Slots).Fields(), change)
	}
}
