// Package account decides whose money Outcry trades, finds the keys, and
// makes sure that only one process runs an account's desk.
package account

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

// Acknowledgement is what the user types, once, before Outcry will trade a live account.
const Acknowledgement = "I accept that Outcry trades my real money"

const (
	section                    = "account"
	auto    market.AccountKind = "auto"
)

// Kinds lists the accounts, from the least at stake to the most.
var Kinds = []market.AccountKind{market.Practice, market.Paper, market.Live}

type settings struct {
	Kind                market.AccountKind `yaml:"kind"`
	LiveAcknowledgement string             `yaml:"live_acknowledgement"`
	LoopbackURL         string             `yaml:"loopback_url"`
}

func (s *settings) Validate() error {
	switch {
	case s.Kind != auto && !slices.Contains(Kinds, s.Kind):
		return yamldoc.KeyError{Key: "kind", Problem: "must be auto, practice, paper or live"}
	case s.Kind == market.Live && !acknowledges(s.LiveAcknowledgement):
		return yamldoc.KeyError{Key: "kind", Problem: "is live, which needs your typed acknowledgement: run `outcry account live`"}
	case s.LoopbackURL != "" && !isLoopback(s.LoopbackURL):
		return yamldoc.KeyError{Key: "loopback_url", Problem: "must be like http://127.0.0.1:8080, since the keys are sent to it"}
	}
	return nil
}

func acknowledges(typed string) bool {
	return strings.EqualFold(strings.TrimSuffix(strings.TrimSpace(typed), "."), Acknowledgement)
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host, err := netip.ParseAddr(parsed.Hostname())
	return err == nil && host.IsLoopback()
}

// Choice is the account that the settings and the keys select.
type Choice struct {
	Kind market.AccountKind `json:"account"`
	// KeySource says where the keys came from. Practice has none.
	KeySource   string `json:"keys_from,omitempty"`
	Keys        Keys   `json:"-"`
	loopbackURL string
}

// String says whose money is at stake.
func (c Choice) String() string {
	switch c.Kind {
	case market.Live:
		return "LIVE account at Alpaca: real money. Keys from " + c.KeySource + "."
	case market.Paper:
		return "Paper account at Alpaca: no real money. Keys from " + c.KeySource + "."
	default:
		return "Practice account: a simulated market, no real money. `outcry account paper` moves on to Alpaca."
	}
}

// Choose reads the choice. The first time it finds keys it records paper, so
// that losing them later is an error and not a quiet return to practice.
func Choose(home config.Home, all *config.Settings) (Choice, error) {
	var chosen settings
	if err := all.Section(section, &chosen); err != nil {
		return Choice{}, err
	}
	choice := Choice{Kind: chosen.Kind, loopbackURL: chosen.LoopbackURL}
	if chosen.Kind == market.Practice {
		return choice, nil
	}
	if chosen.Kind == auto {
		choice.Kind = market.Paper
	}
	var err error
	choice.Keys, choice.KeySource, err = FindKeys(home, choice.Kind)
	switch {
	case chosen.Kind == auto && errors.Is(err, ErrNoKeys):
		return Choice{Kind: market.Practice}, nil
	case chosen.Kind == auto && err == nil:
		err = Record(home, market.Paper, "")
	}
	return choice, err
}

// Record writes the choice into config.yaml. Live takes the words that the
// user typed, and leaving live forgets them.
func Record(home config.Home, kind market.AccountKind, typed string) error {
	if kind == market.Live && !acknowledges(typed) {
		return fmt.Errorf("that was not %q, so the account is unchanged", Acknowledgement)
	}
	if err := config.Set(home, strings.TrimSpace(typed), section, "live_acknowledgement"); err != nil {
		return err
	}
	return config.Set(home, kind, section, "kind")
}
