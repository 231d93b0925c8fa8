package desk

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
)

func TestKillSwitchLatchesThroughRestartAndMidnight(t *testing.T) {
	r := newRig(t)
	r.order(AutopilotOn{})
	r.fill(shares(market.Buy, "F", 10).at(10 * market.Dollar))
	r.halt()
	r.pass(5 * time.Second)
	require.Empty(t, r.open(opening), "working entries are cancelled")
	require.Equal(t, ConfirmMode, r.snapshot().Mode)

	r.start()
	r.sleepUntil(monday.Add(24 * time.Hour))
	require.Equal(t, []string{"halted"}, codes(r.refusal(shares(market.Buy, "F", 1))))
	_, err := r.stage(AutopilotOn{})
	require.ErrorContains(t, err, "stays off")

	require.NoError(t, r.do((*machine).resume))
	r.pass(2 * time.Second)
	r.start()
	r.pass(2 * time.Second)
	r.order(shares(market.Buy, "F", 1))
}

func TestUnreadableLatchMeansHalted(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"deleted": os.Remove,
		"emptied": func(path string) error { return os.Truncate(path, 0) },
		"garbled": func(path string) error { return os.WriteFile(path, []byte("clea\x00"), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			require.NoError(t, spoil(filepath.Join(r.folder, "latch")))
			r.start()
			require.True(t, r.snapshot().Halted)
		})
	}
}

func FuzzLatch(f *testing.F) {
	f.Add("you asked")
	f.Add("clear")
	f.Add(" \n")
	f.Fuzz(func(t *testing.T, reason string) {
		latch := latchFile(filepath.Join(t.TempDir(), "latch"))
		require.NoError(t, latch.write(reason))
		require.Equal(t, reason == "", latch.read(false) == "")
	})
}

func TestUnwritableJournalHaltsAndSendsNoEntry(t *testing.T) {
	r := newRig(t)
	ticket, _ := r.stage(shares(market.Buy, "F", 1))
	r.drain()
	r.lock(t)
	_, err := r.confirm(ticket)
	require.NoError(t, err)
	r.pass(10 * time.Second)
	require.Empty(t, r.orders(""))
	require.True(t, r.snapshot().Halted)
	require.ErrorContains(t, r.do((*machine).resume), "journal cannot be written")
}

func TestFlattenWorksWithNoJournalAtAll(t *testing.T) {
	for name, lose := range map[string]func(*rig){
		"unopened":   func(r *rig) { r.options.Journal = nil },
		"unreadable": func(r *rig) { r.exec(r, `UPDATE desk SET ledger = '{"positions": 3'`) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.holdCalls(1)
			r.fill(shares(market.Buy, "F", 10))
			lose(r)
			r.start()
			r.flatten()
			r.pass(30 * time.Second)
			require.True(t, r.snapshot().Halted)
			require.Empty(t, r.broker.Ledger().Positions)
		})
	}
}

func TestDailyLossTripsAndClearingItSetsANewBaseline(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Trade("NVDA", 200))
	r.movePrice("NVDA", 0.9)
	r.pass(10 * time.Second)
	require.False(t, r.snapshot().Halted)
	r.movePrice("NVDA", 0.98)
	r.pass(10 * time.Second)
	require.Contains(t, r.snapshot().HaltReason, "today's loss")

	require.NoError(t, r.do((*machine).resume))
	r.pass(5 * time.Second)
	r.start()
	r.movePrice("NVDA", 0.95)
	r.pass(20 * time.Second)
	require.False(t, r.snapshot().Halted)
	r.movePrice("NVDA", 0.9)
	r.pass(10 * time.Second)
	require.True(t, r.snapshot().Halted)
}

func TestTransfersAreNeitherProfitNorLoss(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.broker.Transfer(count(-20_000)))
	r.pass(20 * time.Second)
	r.start()
	r.pass(20 * time.Second)
	require.False(t, r.snapshot().Halted)
	require.True(t, r.snapshot().DayProfit.IsZero())
	require.Equal(t, 1, r.told("A withdrawal of $20,000"))

	r.sleepUntil(monday.Add(24 * time.Hour))
	require.True(t, r.snapshot().DayProfit.IsZero(), "yesterday's is not counted again")
	require.NoError(t, r.broker.Trade("NVDA", 200))
	require.NoError(t, r.broker.Transfer(count(50_000)))
	r.movePrice("NVDA", 0.8)
	r.pass(20 * time.Second)
	require.True(t, r.snapshot().Halted, "a deposit must not hide a loss")
}

func TestCoreHoldingsAreOutsideTheBreakersAndCloseEverything(t *testing.T) {
	r := newRig(t, withLimits(func(o *Options) { o.Limits.Core = []string{"nvda"} }))
	require.NoError(t, r.broker.Trade("NVDA", 500))
	r.movePrice("NVDA", 0.9)
	r.pass(20 * time.Second)
	r.fill(shares(market.Buy, "NVDA", 10))
	r.fill(shares(market.Buy, "F", 10))
	r.order(AutopilotOn{})
	require.Contains(t, r.fill(CloseEverything{}).ReadBack, "2 positions")
	require.EqualValues(t, 500, r.held("NVDA"))
	require.Zero(t, r.held("F"))
	require.Equal(t, ConfirmMode, r.snapshot().Mode)
}

func TestASuspendCountsAsARestart(t *testing.T) {
	r := newRig(t)
	r.order(AutopilotOn{})
	ticket, _ := r.stage(shares(market.Buy, "F", 1))
	r.sleep(time.Hour)
	require.Equal(t, ConfirmMode, r.snapshot().Mode)
	_, err := r.confirm(ticket)
	require.ErrorIs(t, err, ErrNotStaged)
	require.Equal(t, []string{"unreconciled"}, codes(r.refusal(shares(market.Buy, "F", 1))))
}

func TestAStartUnderTheLatchCancelsEntries(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 10).at(r.spot("NVDA").Scale(0.97).Round(market.Cent)))
	require.Len(t, r.open(opening), 1)
	require.NoError(t, Trip(r.folder, "you asked"))
	r.start()
	r.halt()
	r.pass(20 * time.Second)
	require.Empty(t, r.open(opening))
}

func TestAnEveningWithdrawalIsNoLoss(t *testing.T) {
	r := newRig(t)
	r.fill(shares(market.Buy, "NVDA", 10))
	r.sleepUntil(monday.Add(7 * time.Hour))
	require.NoError(t, r.broker.Transfer(count(-20_000)))
	r.pass(2 * time.Minute)
	r.sleepUntil(monday.Add(24 * time.Hour))
	r.pass(20 * time.Second)
	require.False(t, r.snapshot().Halted)
}

func TestAWithdrawalIsNoLossWhileActivitiesFail(t *testing.T) {
	r := newRig(t)
	r.failRequests("GET", "/v2/account/activities")
	require.NoError(t, r.broker.Transfer(count(-20_000)))
	r.pass(10 * time.Second)
	require.False(t, r.snapshot().Halted)
}

func TestSellingCoreIsNoLoss(t *testing.T) {
	r := newRig(t, withLimits(func(o *Options) { o.Limits.Core = []string{"NVDA"} }))
	require.NoError(t, r.broker.Trade("NVDA", 500))
	r.movePrice("NVDA", 0.9)
	r.pass(20 * time.Second)
	r.fill(closeAll("NVDA"))
	require.False(t, r.snapshot().Halted)
}

func TestAnUnreadableJournalSaysThatStopsAreGone(t *testing.T) {
	r := newRig(t)
	r.holdCalls(1)
	r.options.Journal, r.notices = nil, nil
	r.start()
	r.pass(5 * time.Second)
	r.requireTold("I do not know your stops")
}

func TestSharesMovedOutAndANewAccountsFundingAreNoLoss(t *testing.T) {
	withLine := func(r *rig, line string) {
		r.rewriteReplies(func(path, body string) string {
			if path == "/v2/account/activities" {
				return `[{"id":"20270104000000000::x","date":"2027-01-04","status":"executed",` + line + `}]`
			}
			return body
		})
	}
	r := rigOn(t, newDisk(t))
	withLine(r, `"activity_type":"JNLC","net_amount":"100000"`)
	r.start()
	r.pass(time.Minute)
	require.False(t, r.snapshot().Halted)

	r = newRig(t)
	require.NoError(t, r.broker.Trade("NVDA", 100))
	r.pass(10 * time.Second)
	// The practice broker moves no shares, so they are sold and the cash is withdrawn unlisted.
	worth := r.spot("NVDA").Decimal().Mul(count(100)).Round(0)
	require.NoError(t, r.broker.Trade("NVDA", -100))
	require.NoError(t, r.broker.Transfer(worth.Neg()))
	withLine(r, `"activity_type":"ACATS","net_amount":"0","symbol":"NVDA","qty":"-100"`)
	r.pass(time.Minute)
	require.False(t, r.snapshot().Halted)
	require.Zero(t, r.told("withdrawal"))
}
