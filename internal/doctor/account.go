package doctor

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"outcry/internal/account"
	"outcry/internal/config"
	"outcry/internal/daemon"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/trading/desk/inspect"
)

const (
	maxSkew      = 5 * time.Second
	spreadsLevel = 3
)

func (e *exam) checkAccount() {
	choice, err := account.Choose(e.home, e.settings)
	if e.failedOn(err, "`outcry init` chooses the account and saves its keys.") {
		return
	}
	// A practice broker is opened on a copy, since the daemon may have the user's own open.
	scratch, err := os.MkdirTemp("", "outcry-doctor-*")
	if e.failedOn(err, fixFolder) {
		return
	}
	defer os.RemoveAll(scratch)
	connection, err := e.connectCopy(choice, config.HomeIn(scratch, e.home.Cache))
	if e.failedOn(err, "Mend the file that is named, or put it back with `outcry restore`.") {
		return
	}
	defer connection.Close()

	reading, err := inspect.Read(connection.Endpoint, connection.Now)
	if e.failedOn(err, fmt.Sprintf("Check the network. Paper and live have different keys: `outcry account %s --new-keys` takes a new pair.", choice.Kind)) {
		return
	}
	if choice.Kind == market.Practice {
		e.pass("practice: the built-in broker answers, and `outcry account paper` moves to Alpaca")
	} else {
		e.pass("%s: equity %s; positions %d, working orders %d, activities in 30 days %d",
			choice.Kind, market.Dollars(reading.Account.Equity), reading.Positions, reading.Orders, reading.Activities)
	}
	e.judgeAccount(reading)
	e.checkMarketData(connection.Endpoint, market.DateOf(reading.Clock.Now))
}

func (e *exam) connectCopy(choice account.Choice, scratch config.Home) (account.Connection, error) {
	own, copied := account.PracticeFile(e.home), account.PracticeFile(scratch)
	if state, err := os.ReadFile(own); err == nil {
		if err := config.WriteFile(copied, state); err != nil {
			return account.Connection{}, err
		}
	}
	connection, err := choice.Connect(scratch, e.settings)
	if err != nil {
		return connection, errors.New(strings.ReplaceAll(err.Error(), copied, own))
	}
	return connection, nil
}

func (e *exam) judgeAccount(reading inspect.Reading) {
	if reading.Account.Blocked {
		e.fail("the broker has suspended trading", "Lift the suspension in Alpaca's dashboard, or ask its support.")
	}
	if level := reading.Account.OptionsLevel; level < spreadsLevel {
		e.warn(fmt.Sprintf("the options level is %d; covered calls need 1, buying options 2 and spreads 3", level),
			"Apply for a higher level in Alpaca's dashboard.")
	}
	if reading.Skew.Abs() > maxSkew {
		e.warn(fmt.Sprintf("this machine's clock is %s from the broker's", reading.Skew.Abs().Round(time.Second)),
			"Run `sudo timedatectl set-ntp true`.")
	}
}

func (e *exam) checkMarketData(endpoint feed.Endpoint, today market.Date) {
	const fix = "Check the network and your market data plan at Alpaca. Without prices, no entry can be made."
	data, err := feed.New(endpoint)
	if e.failedOn(err, fix) {
		return
	}
	plan, err := data.Detect()
	if e.failedOn(err, fix) {
		return
	}
	chain, err := data.Chain(inspect.Symbol, today.AddDays(1), today.AddDays(14))
	switch {
	case e.failedOn(err, fix):
	case len(chain.Options) == 0:
		e.fail("the option chain of "+inspect.Symbol+" came back empty", fix)
	default:
		e.pass("%s is bid %s, with %d options in two weeks; %s", inspect.Symbol, chain.Spot.Bid.Dollars(), len(chain.Options), plan)
	}
	if plan.Indicative() && endpoint.Kind == market.Live {
		e.warn("the free option quotes are altered, so they price no live entry", "Say a limit with each option order, or subscribe to OPRA at Alpaca.")
	}
}

func (e *exam) tryOrder() {
	result, err := daemon.Call(e.ctx, e.home, daemon.CallTryOrder, nil, nil)
	if !e.failedOn(err, "It needs a paper or practice account that is not halted, in market hours. `outcry log` shows each step.") {
		e.pass("%s", result.Text)
	}
}
