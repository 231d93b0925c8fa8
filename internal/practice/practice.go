// Package practice is a simulated broker and market behind Alpaca's own HTTP
// API, so that the adapter that trades real money also trades here.
//
// It starts no goroutines. Time passes when it is called: each call first
// plays out what has happened since the last. Given the same options, clock
// and calls, every reply is the same, ids included.
package practice

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice/tape"
)

// Settings is the "practice" section of config.yaml.
type Settings struct {
	// Cash is the opening balance; zero means $100,000.
	Cash           market.Price    `yaml:"cash"`
	Seed           uint64          `yaml:"seed"`
	FollowCalendar bool            `yaml:"follow_calendar"`
	PartialFills   market.Fraction `yaml:"partial_fills"`
}

// Validate refuses settings that make no sense.
func (s Settings) Validate() error {
	if s.Cash <= 0 {
		return errors.New("cash must be above zero")
	}
	if s.PartialFills < 0 || s.PartialFills > 1 {
		return errors.New("partial_fills must be between 0 and 100%")
	}
	return nil
}

// Options says how to open a Broker. The zero value works.
type Options struct {
	Settings
	// StateFile keeps the account across restarts; without one it lives in memory.
	StateFile string
	// Now is the clock, time.Now when nil.
	Now func() time.Time
	// Strikes, when not zero, limits chains to this many strikes on each side of the price.
	Strikes int
}

const (
	usualCash = 100_000 * market.Dollar
	// key is both the key id and the secret.
	key  = "practice"
	host = "http://practice.invalid"
)

// Broker is one practice account and its market. It is safe for concurrent use.
type Broker struct {
	options Options

	mutex sync.Mutex
	account
	orders     []*order
	working    []*order
	byID       map[string]*order
	byClientID map[string]*order
	activities []activity

	today     day
	file      *stateFile
	unsaved   record
	listeners []*listener

	holdFills, holdCancels, indicative bool
	faults                             map[string]quoteFault
}

// account is the state that is saved whole with each change.
type account struct {
	Tape tape.Tape `json:"tape"`
	// Time is how far the market has been played out, and Ahead how far that runs ahead of the clock.
	Time  time.Time     `json:"time"`
	Ahead time.Duration `json:"ahead"`
	// Serial numbers orders, legs and activities.
	Serial uint64 `json:"serial"`

	Cash decimal.Decimal `json:"cash"`
	// Holdings are in order of symbol.
	Holdings      []holding       `json:"holdings"`
	LastEquity    decimal.Decimal `json:"last_equity"`
	ClosingEquity decimal.Decimal `json:"closing_equity"`
	OptionsLevel  int             `json:"options_level"`
}

// Open starts a new account, or resumes the one in the state file.
func Open(options Options) (*Broker, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Strikes = cmp.Or(options.Strikes, math.MaxInt)
	now, cash := options.Now().UTC(), cmp.Or(options.Cash, usualCash).Decimal()
	b := &Broker{
		options: options, byID: map[string]*order{}, byClientID: map[string]*order{}, faults: map[string]quoteFault{},
		account: account{
			Tape: tape.Tape{Seed: options.Seed, Opened: now, ExchangeHours: options.FollowCalendar}, Time: now,
			Cash: cash, LastEquity: cash, ClosingEquity: cash, OptionsLevel: 3,
		},
	}
	if options.StateFile != "" {
		if err := b.load(); err != nil {
			return nil, fmt.Errorf("the practice account in %s: %w", options.StateFile, err)
		}
	}
	b.today = b.dayOf(market.DateOf(b.Time))
	return b, nil
}

// Close saves the account and lets go of the state file.
func (b *Broker) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.file == nil {
		return nil
	}
	b.changed()
	return errors.Join(b.save(), b.file.Close())
}

// Endpoint reaches this broker in process, with no socket and no rate limit.
func (b *Broker) Endpoint() feed.Endpoint {
	return feed.Endpoint{
		Kind: market.Practice, TradingURL: host, DataURL: host, KeyID: key, Secret: key, Transport: b, Unmetered: true,
	}
}

// update brings the market up to the clock, makes a change, fills whatever then can fill, and saves.
func (b *Broker) update(change func() error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.catchUp()
	err := change()
	b.changed()
	b.match()
	return errors.Join(err, b.save())
}

// read is update for callers that change nothing. They are served even when
// the disk is full; what is unsaved is tried again with the next call.
func (b *Broker) read(look func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.catchUp()
	look()
	_ = b.save()
}

// uuid makes an id that sorts by its number and differs between accounts.
func (b *Broker) uuid(number uint64) string {
	const twelveDigits = 1<<48 - 1
	return fmt.Sprintf("%08x-0000-4000-8000-%012x", uint32(number), (b.Tape.Seed+uint64(b.Tape.Opened.UnixMilli()))&twelveDigits)
}

func (b *Broker) nextSerial() uint64 {
	b.Serial++
	return b.Serial
}
