package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/daemon"
	"outcry/internal/dialog"
	"outcry/internal/market"
	"outcry/internal/practice"
	"outcry/internal/trading/desk"
)

// paperAccount is the real program on a paper account, whose "Alpaca" is a practice broker on loopback.
type paperAccount struct {
	t       *testing.T
	home    config.Home
	broker  *practice.Broker
	process atomic.Pointer[exec.Cmd]
	// intercept, if set, takes the next new order, and is given the means to pass it on.
	intercept atomic.Pointer[func(accept func())]
}

func openPaperAccount(t *testing.T) *paperAccount {
	a := &paperAccount{t: t, home: config.HomeIn(t.TempDir(), "")}
	var err error
	a.broker, err = practice.Open(practice.Options{})
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			if intercept := a.intercept.Swap(nil); intercept != nil {
				(*intercept)(func() { a.broker.ServeHTTP(httptest.NewRecorder(), request) })
				return
			}
		}
		a.broker.ServeHTTP(reply, request)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(a.kill)
	require.NoError(t, a.home.Prepare())
	require.NoError(t, config.Set(a.home, server.URL, "account", "loopback_url"))
	require.NoError(t, config.Set(a.home, 100, "breakers", "orders_per_minute"))
	inhibit := "#!/bin/sh\nenv > \"$OUTCRY_HOME/env\"; mv \"$OUTCRY_HOME/env\" \"$OUTCRY_HOME/inhibited\"; cat; rm \"$OUTCRY_HOME/inhibited\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(a.home.Config, "systemd-inhibit"), []byte(inhibit), 0o700))
	return a
}

func (a *paperAccount) start() {
	process := exec.Command("outcry", "run", "--no-audio", "--no-models", "--listen", "127.0.0.1:0")
	keys := a.broker.Endpoint()
	process.Env = []string{
		"HOME=" + a.home.Config, "OUTCRY_HOME=" + a.home.Config, "OUTCRY_PROFILE=test", "PATH=" + a.home.Config + ":" + os.Getenv("PATH"),
		"APCA_API_KEY_ID=" + keys.KeyID, "APCA_API_SECRET_KEY=" + keys.Secret,
	}
	process.Stderr = a.t.Output()
	require.NoError(a.t, process.Start())
	a.process.Store(process)
	a.await("a start", func(status *desk.Snapshot) bool { return status.Reconciled && len(status.Blocks) == 0 })
}

func (a *paperAccount) kill() {
	if process := a.process.Swap(nil); process != nil {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
}

func (a *paperAccount) say(text string) (dialog.Exchange, error) {
	return control.Call[dialog.Exchange](a.t.Context(), a.home.Socket(), daemon.CallSay, dialog.Input{Text: text}, nil)
}

func (a *paperAccount) stage(order string) {
	exchange, err := a.say(order)
	require.NoError(a.t, err)
	require.Equal(a.t, dialog.Staged, exchange.Outcome, exchange.Text)
	require.True(a.t, strings.HasPrefix(exchange.Text, "Paper account."), exchange.Text)
}

func (a *paperAccount) await(what string, holds func(*desk.Snapshot) bool) {
	var last daemon.Result
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
		var status desk.Snapshot
		last, _ = control.Call[daemon.Result](a.t.Context(), a.home.Socket(), daemon.CallStatus, nil, nil)
		if json.Unmarshal(last.Data, &status) == nil && holds(&status) {
			return
		}
	}
	a.t.Fatalf("waited in vain for %s:\n%s", what, last.Text)
}

// confirmAndDie says "send it", and kills the daemon as the order reaches the broker.
func (a *paperAccount) confirmAndDie(accepted bool) {
	dead := make(chan struct{})
	a.intercept.Store(new(func(accept func()) {
		if accepted {
			accept()
		}
		a.kill()
		close(dead)
	}))
	_, _ = a.say("send it")
	<-dead
}

func TestBeingKilledMidOrderDoublesAndLosesNothing(t *testing.T) {
	t.Parallel()
	a := openPaperAccount(t)
	symbols := []string{"F", "INTC", "BAC", "PFE", "KO", "WMT", "CSCO", "XOM", "DIS", "NKE"}
	for round, symbol := range symbols {
		a.start()
		a.stage(fmt.Sprintf("buy 7 shares of %s at the market", symbol))
		if round < 4 {
			a.confirmAndDie(round%2 == 0)
			continue
		}
		// The later rounds die at a spread of moments: before the journal, at the fill, at the stop.
		confirmed := make(chan struct{})
		go func() { _, _ = a.say("send it"); close(confirmed) }()
		time.Sleep(time.Millisecond << (round - 4))
		a.kill()
		<-confirmed
	}
	a.start()
	a.await("every share to be managed and stopped", func(status *desk.Snapshot) bool {
		held := a.broker.Ledger().Positions
		protected := 0
		for _, position := range status.Positions {
			if position.Owner == desk.User && position.StopAtBroker.Equal(position.Quantity) {
				protected++
			}
		}
		return protected == len(held) && len(status.Positions) == len(held) && len(status.Stops) == len(held)
	})
	ledger, orders := a.broker.Ledger(), map[string]int{}
	for _, order := range ledger.Orders {
		if !order.Status.Final() || order.Filled.IsPositive() {
			orders[order.Legs[0].Symbol+" "+string(order.Legs[0].Side)]++
		}
	}
	for what, count := range orders {
		require.Equal(t, 1, count, what)
	}
	require.Equal(t, "7 7", ledger.Held("F").String()+" "+ledger.Held("BAC").String())

	a.stage("sell 3 shares of Ford at the market")
	a.confirmAndDie(true)
	a.start()
	a.await("the sale to count once", func(status *desk.Snapshot) bool {
		for _, position := range status.Positions {
			if position.Underlying == "F" {
				return position.Quantity.String() == "4" && position.StopAtBroker.String() == "4" && !position.Closing
			}
		}
		return false
	})
	require.Equal(t, "4", a.broker.Ledger().Held("F").String())
}

func TestOptionStopsHoldOffSuspendThroughAChildThatHasNoKeys(t *testing.T) {
	t.Parallel()
	a := openPaperAccount(t)
	a.start()
	a.stage("buy one NVDA call at the market")
	_, err := a.say("send it")
	require.NoError(t, err)
	marker := filepath.Join(a.home.Config, "inhibited")
	var environment []byte
	require.Eventually(t, func() bool { environment, err = os.ReadFile(marker); return err == nil }, time.Minute, 10*time.Millisecond)
	require.NotContains(t, string(environment), "APCA")
	require.FileExists(t, a.home.Journal(market.Paper))

	a.kill()
	require.Eventually(t, func() bool { _, err := os.Stat(marker); return err != nil }, time.Minute, 10*time.Millisecond)
}
