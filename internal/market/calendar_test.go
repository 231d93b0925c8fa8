package market_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
)

func TestTheUsualCalendarKeepsTheExchangesHolidaysAndHalfDays(t *testing.T) {
	for year, want := range map[int][2]string{
		2021: {"01-01 01-18 02-15 04-02 05-31 07-05 09-06 11-25 12-24 ", "11-26 "},
		2022: {"01-17 02-21 04-15 05-30 06-20 07-04 09-05 11-24 12-26 ", "11-25 "},
		2024: {"01-01 01-15 02-19 03-29 05-27 06-19 07-04 09-02 11-28 12-25 ", "07-03 11-29 12-24 "},
		2027: {"01-01 01-18 02-15 03-26 05-31 06-18 07-05 09-06 11-25 12-24 ", "11-26 "},
	} {
		var closed, short string
		for day := market.NewDate(year, time.January, 1); day < market.NewDate(year+1, time.January, 1); day++ {
			session, trades := market.Calendar{}.Session(day)
			if !trades && day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
				closed += day.Format("01-02 ")
			} else if trades && session.Close.Hour() == 13 {
				short += day.Format("01-02 ")
			}
		}
		require.Equal(t, want, [2]string{closed, short}, year)
	}
}

func TestTheBrokersSessionsRuleWithinTheirSpan(t *testing.T) {
	monday := market.NewDate(2027, time.January, 4)
	calendar := market.Calendar{{Date: monday}, {Date: monday + 2}}
	require.Equal(t, monday+2, calendar.Next(monday).Date)
	require.Equal(t, monday+3, calendar.Next(monday+2).Date)
	require.Equal(t, "2026-12-31", calendar.Previous(monday).Date.String())
}

func TestADateIsNewYorksInAnyZoneAndSeason(t *testing.T) {
	require.Equal(t, "2027-01-04", market.DateOf(time.Date(2027, time.January, 5, 4, 59, 0, 0, time.UTC)).String())
	require.Equal(t, "2027-07-05", market.DateOf(time.Date(2027, time.July, 5, 4, 0, 0, 0, time.UTC)).String())
	rapid.Check(t, func(t *rapid.T) {
		day := market.Date(rapid.Int32Range(1, 40_000).Draw(t, "day"))
		require.Equal(t, day, market.DateOf(day.At(rapid.IntRange(0, 23).Draw(t, "hour"), 30)))
		require.Equal(t, day, market.NewDate(day.Parts()))
	})
}

func FuzzDate(f *testing.F) {
	f.Add("2027-01-15")
	f.Add("2027-02-30")
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		var day market.Date
		if day.UnmarshalText([]byte(text)) == nil && day != 0 {
			require.Equal(t, text, day.String())
		}
	})
}
