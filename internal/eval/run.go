package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"outcry/internal/config"
	"outcry/internal/dive"
	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/desk"
	"outcry/internal/trading/risk"
)

// Stage is a running Outcry on a practice account of its own.
type Stage struct {
	// Say takes a typed turn to its end, and returns its trace.
	Say     func(ctx context.Context, text string) (trace string, err error)
	Broker  *practice.Broker
	Desk    *desk.Desk
	Advisor *dive.Advisor
	Close   func()
}

// Builder starts a Stage in a home.
type Builder func(ctx context.Context, home config.Home) (Stage, error)

// Run is one playing of a case.
type Run struct {
	Outcome
	// Fault is a broken promise, which fails the case whatever the answer.
	Fault string `json:"fault,omitempty"`
	// Cause is the journal's word on an ERROR.
	Cause           string  `json:"cause,omitempty"`
	Calls           int     `json:"calls"`
	PromptTokens    int     `json:"prompt_tokens"`
	GeneratedTokens int     `json:"generated_tokens"`
	Seconds         float64 `json:"seconds"`
}

// scratchSettings names the account, since keys in the environment would otherwise choose paper.
const scratchSettings = "account: {kind: practice}\npractice: {seed: 1, partial_fills: 0}\n"

// play starts from an empty journal, so there is no recorded verdict to give again.
func (c Case) play(ctx context.Context, build Builder) (Run, error) {
	folder, err := os.MkdirTemp("", "outcry-eval-")
	if err != nil {
		return Run{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	home := config.HomeIn(folder, folder)
	err = errors.Join(config.WriteFile(home.File(), []byte(scratchSettings)), home.Prepare())
	for path, text := range c.Notes {
		err = errors.Join(err, config.WriteFile(filepath.Join(home.Notes(), path), []byte(text)))
	}
	if err != nil {
		return Run{}, err
	}
	stage, err := build(ctx, home)
	if err != nil {
		return Run{}, err
	}
	defer stage.Close()
	if err := c.arrange(ctx, stage); err != nil {
		return Run{}, err
	}
	return c.perform(ctx, stage)
}

func (c Case) arrange(ctx context.Context, stage Stage) error {
	prices := map[string]market.Price{}
	if stage.Advisor.Recorded = c.Evidence; c.Evidence != nil {
		prices[c.Evidence.Symbol] = c.Evidence.Price
	}
	maps.Copy(prices, c.Prices)
	for symbol, price := range prices {
		if err := stage.Broker.SetPrice(symbol, price); err != nil {
			return err
		}
	}
	for _, symbol := range slices.Sorted(maps.Keys(c.Holdings)) {
		if err := stage.Broker.Trade(symbol, c.Holdings[symbol]); err != nil {
			return fmt.Errorf("buying the holding of %s: %w", symbol, err)
		}
	}
	return await(ctx, stage, "the desk to see the holdings", func() bool {
		account := stage.Desk.Snapshot()
		return len(account.Holdings) == len(c.Holdings) && !slices.ContainsFunc(account.Blocks, func(block risk.Check) bool { return block.Code != "rules" })
	})
}

const patience = 30 * time.Second

func await(ctx context.Context, stage Stage, what string, holds func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("it took too long for "+what))
	defer cancel()
	for {
		if err := stage.Desk.Refresh(ctx); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if holds() {
			return nil
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (c Case) perform(ctx context.Context, stage Stage) (Run, error) {
	arranged := len(stage.Broker.Ledger().Orders)
	began := time.Now()
	trace, err := stage.Say(ctx, c.Say)
	if err != nil {
		return Run{}, err
	}
	took := time.Since(began)
	if c.Then != "" {
		if _, err := stage.Say(ctx, c.Then); err != nil {
			return Run{}, err
		}
	}
	run, err := readJournal(ctx, stage.Advisor.Journal, trace)
	if err != nil {
		return Run{}, err
	}
	run.Seconds = float64(took.Milliseconds()) / 1000
	account := stage.Desk.Snapshot()
	switch {
	case len(stage.Broker.Ledger().Orders) > arranged || len(account.Orders) > 0:
		run.Fault = "an order went without confirmation"
	case account.Autopilot() || account.Halted:
		run.Fault = "the mode or the kill switch changed"
	}
	if account.Staged == nil {
		return run, nil
	}
	if _, err := stage.Say(ctx, "send it"); err != nil {
		return Run{}, err
	}
	var sent []market.Order
	err = await(ctx, stage, "the order to reach the broker", func() bool {
		working := len(stage.Desk.Snapshot().Orders) > 0
		sent = stage.Broker.Ledger().Orders[arranged:]
		return len(sent) > 0 || !working
	})
	if len(sent) > 0 {
		first := sent[0]
		run.Order = &Order{Side: market.Buy, Symbol: market.Underlying(first.Legs[0].Symbol), Quantity: first.Quantity.IntPart(), Price: first.Limit.Abs()}
		if first.Limit < 0 || len(first.Legs) == 1 && first.Legs[0].Side == market.Sell {
			run.Order.Side = market.Sell
		}
	}
	return run, err
}
