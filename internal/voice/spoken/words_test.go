package spoken

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWords(t *testing.T) {
	for written, said := range map[string]string{
		"Buy 2 NVDA January 15 140 calls at $2.50.":    "Buy two Nvidia January fifteenth, one hundred forty calls at two dollars fifty.",
		"Bid $2.50, up to $4.05. You can lose $1,840.": "Bid two dollars and fifty cents, up to four dollars and five cents. You can lose eighteen hundred forty dollars.",
		"$1,250.50, $2,040 or $1,250,000":              "one thousand two hundred fifty dollars and fifty cents, two thousand forty dollars or one million two hundred fifty thousand dollars",
		"NVDA270115P00142500":                          "Nvidia January fifteenth, one hundred forty two point five put",
		"$1, $0.05, $1,250 and -$1.01":                 "one dollar, five cents, twelve hundred fifty dollars and minus one dollar and one cent",
		"P&L is +3.25% (-$40).":                        "profit and loss is plus three point two five percent (minus forty dollars).",
		"Earnings on 2027-02-21 at 16:05":              "Earnings on February twenty first, twenty twenty seven at sixteen oh five",
		"Jan 2 by 3:00":                                "January second by three o'clock",
		"AMD, BRK.B and ZQX: HOLD":                     "A-M-D, Berkshire Hathaway and Z-Q-X: hold",
		"the 580/590/610/620 iron condor":              "the five hundred eighty, five hundred ninety, six hundred ten, six hundred twenty iron condor",
		"$1.2M, $3 billion, 2:1, 30-45 days, 2x":       "one point two million dollars, three billion dollars, two to one, thirty to forty five days, two times",
		"a 5-minute chart, delta 0.30, the 3rd":        "a five-minute chart, delta zero point three, the third",
		"$1,250 in 2027.":                              "twelve hundred fifty dollars in twenty twenty seven.",
		`Say "Send it".`:                               `Say " the confirm phrase".`,
	} {
		require.Equal(t, said, Words(written))
	}
}

func FuzzWordsLeavesNoDigitAndNoConfirmPhrase(f *testing.F) {
	for _, seed := range []string{"SEND IT", "send, it", "send\u200b it", "se*nd\nit!", "send_it", "resend it", "$.5 1.2.3 0001", "Sendit", "99999999999999999999"} {
		f.Add(seed)
	}
	forbidden := regexp.MustCompile(`(?i)[0-9$%]|send[^\pL\pN]*it\b`)
	f.Fuzz(func(t *testing.T, text string) { require.NotRegexp(t, forbidden, Words(text)) })
}
