package spoken

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
)

// wholeReadings is the values that take up all of a text.
func wholeReadings(text string) []string {
	tokens := Tokens(text)
	var values []string
	for _, number := range Numbers(nil, tokens, 0) {
		if number.End == len(tokens) && !slices.Contains(values, number.Value.String()) {
			values = append(values, number.Value.String())
		}
	}
	return values
}

func TestNumbers(t *testing.T) {
	for text, values := range map[string][]string{
		"1,250.5": {"1250.5"}, "$.85": {"0.85"}, "15th": {"15"}, "twenty-ninth": {"29"}, "２０": {"20"}, "5k": {"5000"}, "2.5 thousand": {"2500"},
		"a hundred and five": {"105"}, "fifteen hundred": {"1500"}, "a dozen": {"12"}, "two point oh five": {"2.05"}, "point fifty": {"0.5"},
		"two fifty": {"2.5", "250"}, "one oh five": {"1.05", "105"}, "1:40": {"1.4", "140"}, "one forty two fifty": {"142.5"},
		"twelve and a half": {"12.5"}, "a buck twenty": {"1.2"}, "$98 and 50 cents": {"98.5"}, "five cents": {"0.05"},
		"2,50": nil, "1.2.3": nil, "-5": nil, "five six": nil, "1234567890": nil, "hundred hundred hundred": nil,
	} {
		assert.ElementsMatch(t, values, wholeReadings(text), text)
	}
}

func TestWhatWordsSaysIsReadBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		price := market.Price(rapid.Int64Range(1, 99_999_999).Draw(t, "cents")) * market.Cent
		require.Equal(t, []string{price.String()}, wholeReadings(Words(price.Dollars())))
		require.Equal(t, []string{price.String()}, wholeReadings(Words(price.String())))
		require.Equal(t, []string{price.String()}, wholeReadings(price.Dollars()))
	})
}

func TestTokensKeepWhatSpellingShows(t *testing.T) {
	require.Equal(t, []Token{
		{Text: "buy", Proper: true},
		{Text: "nvdas", Capitals: true, Proper: true, Possessive: true, Pause: true},
		{Text: "140", Digits: true},
		{Text: "call"},
		{Text: "at"},
		{Text: "2.50", Digits: true, Dollars: true},
	}, Tokens("“Buy, NVDA’s 140c @ $2.50.”"))
}

func distance(a, b string) int {
	first, second := Pronounce(a).Print(), Pronounce(b).Print()
	if apart, near := first.Distance(&second, 2*Phoneme); near {
		return apart
	}
	return 2 * Phoneme
}

func TestSoundsAlikeAreNearAndOppositesAreNot(t *testing.T) {
	for _, pair := range [][2]string{{"by", "buy"}, {"cell", "sell"}, {"ate", "eight"}, {"fore", "four"}, {"write", "right"}, {"nite", "knight"}} {
		assert.Zero(t, distance(pair[0], pair[1]), pair)
	}
	for _, pair := range [][2]string{{"chairs", "shares"}, {"putts", "puts"}, {"holt", "halt"}, {"until", "intel"}, {"cause", "calls"}} {
		assert.Less(t, distance(pair[0], pair[1]), Phoneme*2/3, pair)
	}
	for _, pair := range [][2]string{{"buy", "sell"}, {"calls", "puts"}, {"tesla", "nvidia"}, {"milk", "meta"}} {
		assert.Greater(t, distance(pair[0], pair[1]), Phoneme*3/2, pair)
	}
}

func FuzzNumbersStayInsideTheTokens(f *testing.F) {
	for _, seed := range []string{"two dollars and fifty cents", "$1,000.5k", "one oh", "point", "9th and a half", "999999999 99 99 k", "2027-01-15"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tokens := Tokens(text)
		for start, token := range tokens {
			require.NotEmpty(t, token.Text)
			require.NotContains(t, fmt.Sprint(token.Sound()), " ")
			for _, number := range Numbers(nil, tokens, start) {
				require.True(t, number.End > start && number.End <= len(tokens) && number.Value >= 0, number)
			}
		}
	})
}
