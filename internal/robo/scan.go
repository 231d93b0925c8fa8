package robo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"outcry/internal/dive"
	"outcry/internal/events"
	"outcry/internal/trading/desk"
)

// KindRobo is the kind of the robo trader's notices and entries in the trail.
const KindRobo = "robo"

// pass is one scan in progress.
type pass struct {
	*Trader
	Scan
	failed map[string]bool
}

// Scan reviews the trader's holdings and then looks for entries. Only one may run at a time.
func (t *Trader) Scan(ctx context.Context) (scan Scan) {
	account := t.Desk.Snapshot()
	p := &pass{Trader: t, Scan: Scan{At: account.Clock.Now}, failed: map[string]bool{}}
	defer func() {
		// The process also holds the stops, so a bug here must not end it.
		if fault := recover(); fault != nil {
			p.trouble(ctx, "its scan", fmt.Errorf("a fault in Outcry: %v", fault))
		}
		t.troubles, scan = p.failed, p.Scan
	}()
	if !account.Clock.Open {
		p.note("The market is closed.")
		return p.Scan
	}
	p.reviewHoldings(ctx)
	p.seekEntries(ctx)
	return p.Scan
}

func (p *pass) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// trouble is announced once for as long as it lasts, however many names it affects.
func (p *pass) trouble(ctx context.Context, subject string, err error) {
	cause := strings.TrimSuffix(err.Error(), ".")
	text := fmt.Sprintf("The robo trader skipped %s: %s.", subject, cause)
	p.note("%s", text)
	if ctx.Err() == nil && !p.troubles[cause] && !p.failed[cause] {
		p.Bus.Publish(events.Notice{At: time.Now(), Kind: events.KindHealth, Text: text})
	}
	p.failed[cause] = true
}

// record is for what came of a dive, which belongs in the trail.
func (p *pass) record(ctx context.Context, result dive.Result, text string) {
	p.note("%s", text)
	p.Advisor.Record(ctx, result.Trace, KindRobo, text, nil)
}

func (p *pass) announce(ctx context.Context, result dive.Result, text string) {
	p.record(ctx, result, text)
	p.Told(result)
	p.Bus.Publish(events.Notice{At: time.Now(), Kind: KindRobo, Text: text, Symbol: result.Symbol, Trace: result.Trace})
}

func (p *pass) offer(ctx context.Context, result dive.Result, text string, order desk.Order) {
	p.record(ctx, result, text)
	p.Offer(ctx, text, order)
	p.Told(result)
}

func (p *pass) convene(ctx context.Context, question dive.Question) (dive.Result, error) {
	question.Robo = true
	result, err := p.Advisor.Dive(ctx, question, func(string) {})
	if err == nil {
		err = ctx.Err()
	}
	return result, err
}

// awaitsUser reports that an order of the robo trader's is still staged.
func (p *pass) awaitsUser() bool {
	staged := p.Desk.Snapshot().Staged
	return staged != nil && staged.Origin == desk.Robo
}
