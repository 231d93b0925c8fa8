package desk

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/practice"
)

var (
	simSeeds = flag.Int("faults.seeds", 40, "how many seeds of the fault simulation to run")
	simFirst = flag.Int("faults.first", 1, "the first seed; with -faults.seeds 1 it replays that seed aloud")
	simSteps = flag.Int("faults.steps", 200, "steps in each seed before the faults stop")
)

// sim drives a rig with random commands and faults, all chosen by one seed.
type sim struct {
	*rig
	*rand.Rand
	seed int
	oracle
	// faultRate is the share of trading requests that go wrong.
	faultRate float64
	// late is the orders that timed out and have yet to reach the broker.
	late    []*http.Request
	pass    http.RoundTripper
	nested  bool
	history []string
}

// The user's own shares, which no rule may ever sell.
const (
	ownStock  = "KO"
	ownShares = 100
)

var simStocks = []string{"NVDA", "F", ownStock}

func TestFaultSimulation(t *testing.T) {
	var next, orders, fills, crashes atomic.Int64
	t.Run("seeds", func(t *testing.T) {
		for worker := range min(runtime.GOMAXPROCS(0), *simSeeds) {
			t.Run(fmt.Sprint("worker", worker), func(t *testing.T) {
				t.Parallel()
				d := newDisk(t)
				for n := next.Add(1); n <= int64(*simSeeds); n = next.Add(1) {
					s := simulate(t, d, *simFirst+int(n)-1)
					crashes.Add(int64(s.runs - 1))
					for _, o := range s.orders("") {
						orders.Add(1)
						fills.Add(int64(o.Filled.Sign()))
					}
				}
			})
		}
	})
	require.True(t, fills.Load() > 0 || *simSeeds == 1, "the simulation never traded")
	t.Logf("simulated: seeds=%d steps=%d orders=%d filled=%d crashes=%d", *simSeeds, *simSteps, orders.Load(), fills.Load(), crashes.Load())
}

func TestFaultSimulationReplays(t *testing.T) {
	d := newDisk(t)
	first, second := simulate(t, d, 7), simulate(t, d, 7)
	require.Equal(t, first.history, second.history)
	require.Equal(t, first.notices, second.notices)
	require.Equal(t, first.orders(""), second.orders(""))
}

func simulate(t *testing.T, d *disk, seed int) *sim {
	d.wipe(t)
	s := &sim{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), seed: seed, oracle: newOracle()}
	s.rig = rigOn(t, d, func(p *practice.Options, o *Options) {
		p.Seed, p.PartialFills, p.Strikes = uint64(seed), 0.3, 6
		o.Limits.Core, o.Limits.OrdersPerMinute, o.Limits.OpenPositions, o.Limits.ExposurePerUnderlying = []string{ownStock}, 4, 6, 0.2
	})
	finished := false
	defer func() {
		if !finished {
			s.explainFailure()
		}
	}()
	require.NoError(t, s.broker.Trade(ownStock, ownShares))
	s.intercept, s.watch = s.exchange, s.observe
	s.start()
	s.rig.pass(time.Second)
	for range *simSteps {
		s.act()
		s.letThingsHappen()
		s.checkPromises()
	}
	s.stopFaults()
	s.checkRecovery()
	finished = true
	return s
}

func (s *sim) explainFailure() {
	if *simSeeds == 1 {
		s.Log("\n" + strings.Join(s.history, "\n"))
	}
	s.Errorf("seed %d failed; replay it with: go test ./internal/trading/desk -run 'TestFaultSimulation$' -faults.first %d -faults.seeds 1", s.seed, s.seed)
}

func (s *sim) note(format string, args ...any) {
	s.history = append(s.history, s.true.Format("Jan 2 15:04:05.0 ")+fmt.Sprintf(format, args...))
}

func (s *sim) chance(p float64) bool { return s.Float64() < p }

func pickOne[T any](s *sim, from []T) T { return from[s.IntN(len(from))] }

// letThingsHappen performs and delivers some of what is in flight, in any order.
func (s *sim) letThingsHappen() {
	s.elapse(time.Duration(s.IntN(900)) * time.Millisecond)
	s.step(tick{})
	for range 12 {
		if s.chance(0.1) || !s.advanceOne() {
			break
		}
	}
	if len(s.late) > 0 && s.chance(0.4) {
		s.landLate()
	}
	// No request outlives its timeout.
	if s.now.Elapsed-s.drainedAt > 8*time.Second {
		s.landLate()
		s.drain()
		s.drainedAt = s.now.Elapsed
	}
}

func (s *sim) advanceOne() bool {
	switch {
	case len(s.results) > 0 && (len(s.effects) == 0 || s.chance(0.6)):
		s.deliver(s.IntN(len(s.results)))
	case len(s.effects) > 0:
		s.perform(s.IntN(len(s.effects)))
	default:
		return false
	}
	return true
}

func (s *sim) stopFaults() {
	s.note("faults stop")
	s.faultRate, s.feedDown = 0, false
	s.landLate()
	s.mend(s)
	s.broker.HoldFills(false)
	s.broker.HoldCancels(false)
	for _, stock := range simStocks {
		s.broker.SetQuoteFault(stock, practice.NoFault)
	}
	if session, trades := (market.Calendar{}).Session(market.DateOf(s.true)); !trades || s.true.Before(session.Open) || s.true.After(session.Close.Add(-20*time.Minute)) {
		s.sleepToTheOpen()
	}
}

func (s *sim) sleepToTheOpen() {
	s.suspend(market.Calendar{}.Next(market.DateOf(s.true)).Open.Add(time.Minute).Sub(s.true))
}
