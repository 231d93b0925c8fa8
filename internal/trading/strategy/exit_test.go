package strategy

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
)

var anyMonday = market.NewDate(2027, time.January, 4).At(10, 0)

func usd(dollars float64) market.Price { return market.PriceFromFloat(dollars) }

func TestExitSignalOnOneBar(t *testing.T) {
	long := ExitRules{Stop: 0.1, Target: 0.2}.Plan(Opening{Price: usd(100)}, nil)
	short := ExitRules{Stop: 0.5, Target: 0.8, CreditStop: 1.5, CreditTarget: 0.5}.Plan(Opening{Price: usd(-2)}, nil)
	for name, c := range map[string]struct {
		plan                   Plan
		open, low, high, close float64
		reason                 Reason
		value                  float64
	}{
		"quiet":                   {long, 100, 91, 119, 100, Hold, 0},
		"touches the stop":        {long, 100, 90, 101, 95, StopHit, 90},
		"gaps through the stop":   {long, 80, 79, 125, 121, StopHit, 80},
		"touches the target":      {long, 100, 99, 125, 110, TargetHit, 120},
		"gaps past the target":    {long, 130, 85, 131, 86, TargetHit, 130},
		"both: the stop is first": {long, 100, 89, 121, 121, StopHit, 90},
		"credit widens":           {short, -2, -5.5, -2, -4, StopHit, -5},
		"credit decays":           {short, -2, -2, -0.9, -1.5, TargetHit, -1},
		"credit holds":            {short, -2, -4.9, -1.1, -2, Hold, 0},
	} {
		exit, _ := ExitSignal(&c.plan, ExitState{}, Mark{Open: usd(c.open), Low: usd(c.low), High: usd(c.high), Close: usd(c.close)})
		require.Equal(t, Exit{c.reason, usd(c.value)}, exit, name)
	}
}

func TestTrailFollowsThePeakAndNeverFallsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entry := usd(rapid.SampledFrom([]float64{100, -100}).Draw(t, "entry"))
		plan, state := ExitRules{Trail: 0.1}.Plan(Opening{Price: entry}, nil), ExitState{Peak: entry}
		for _, factor := range rapid.SliceOf(rapid.Float64Range(0.8, 1.3)).Draw(t, "path") {
			before, _ := plan.StopLevel(state)
			var exit Exit
			exit, state = ExitSignal(&plan, state, Instant(0, entry.Scale(factor)))
			after, _ := plan.StopLevel(state)
			require.GreaterOrEqual(t, after, before)
			require.Equal(t, entry.Scale(factor) <= before, exit.Reason == TrailHit)
		}
	})
}

func TestTheCommitteeNeverDelaysAnExit(t *testing.T) {
	plan := ExitRules{Stop: 0.1, Target: 0.2}.Plan(Opening{Price: usd(100)}, nil)
	rapid.Check(t, func(t *rapid.T) {
		mark := Instant(0, usd(rapid.Float64Range(50, 150).Draw(t, "value")))
		without, _ := ExitSignal(&plan, ExitState{}, mark)
		with, _ := ExitSignal(&plan, ExitState{CaseGone: true}, mark)
		if without.Reason == Hold {
			require.Equal(t, CaseGone, with.Reason)
		} else {
			require.Equal(t, without, with)
		}
	})
}

func TestWithoutAPriceOnlyTimeCanFire(t *testing.T) {
	plan := ExitRules{Stop: 0.1, MaxDaysHeld: 2}.Plan(Opening{Price: usd(100), At: anyMonday}, nil)
	exit, _ := ExitSignal(&plan, ExitState{}, Mark{At: anyMonday.Unix(), Unpriced: true})
	require.Equal(t, Hold, exit.Reason)
	exit, _ = ExitSignal(&plan, ExitState{}, Mark{At: anyMonday.Add(48 * time.Hour).Unix(), Unpriced: true})
	require.Equal(t, TimeStopHit, exit.Reason)
}

func TestDeadlineFollowsTheCalendar(t *testing.T) {
	day := func(month time.Month, d int) market.Date { return market.NewDate(2027, month, d) }
	for name, c := range map[string]struct {
		opened time.Time
		expiry market.Date
		want   time.Time
	}{
		"the day before":                {anyMonday, day(1, 15), day(1, 14).At(14, 45)},
		"over a holiday weekend":        {anyMonday, day(1, 19), day(1, 15).At(14, 45)},
		"opened too late for that":      {day(1, 14).At(15, 0), day(1, 15), day(1, 15).At(14, 45)},
		"before a holiday":              {anyMonday, day(11, 26), day(11, 24).At(14, 45)},
		"expiry on a half day, in time": {day(11, 26).At(9, 45), day(11, 26), day(11, 26).At(11, 45)},
	} {
		plan := ExitRules{CloseBeforeExpiry: 1}.Plan(Opening{At: c.opened, Expiry: c.expiry, Overrides: Overrides{Investment: true}}, nil)
		require.Equal(t, c.want.Unix(), plan.Deadline, name)
	}
}

func TestShortPremiumHasNoExitByDefault(t *testing.T) {
	for _, structure := range []market.Structure{market.CoveredCall, market.CashSecuredPut} {
		plan := DefaultRules().For("F", structure).Plan(Opening{Price: usd(-1), At: anyMonday, Expiry: market.DateOf(anyMonday) + 30}, nil)
		require.Equal(t, Plan{Stop: NoStop, Target: NoTarget, TimeStop: Never, Deadline: Never}, plan)
	}
}

func TestExitSignalAllocatesNothing(t *testing.T) {
	plan := ExitRules{Stop: 0.1, Trail: 0.05}.Plan(Opening{Price: usd(100)}, nil)
	require.Zero(t, testing.AllocsPerRun(10, func() { ExitSignal(&plan, ExitState{Peak: usd(100)}, Instant(1, usd(99))) }))
}
