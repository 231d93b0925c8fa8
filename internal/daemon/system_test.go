package daemon

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"outcry/internal/account"
)

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, time.Minute, 2*time.Millisecond)
}

func inBackground(t *testing.T, work func(ctx context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { work(t.Context()) })
	t.Cleanup(running.Wait)
}

func TestTheLogHoldsNoKeysAndIsRotated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "outcry.log")
	log, file := openLog(path, account.Keys{ID: "PKTESTID", Secret: "hunter2"}, zerolog.InfoLevel)
	t.Cleanup(func() { _ = file.Close() })
	for range logFileMegabytes + 1 {
		log.Info().Msg(strings.Repeat("x", 1<<20))
	}
	log.Error().Err(errors.New("PKTESTID:hunter2 refused")).Send()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Less(t, len(text), logFileMegabytes<<20)
	require.Contains(t, string(text[len(text)-200:]), "[key]:[key] refused")
}

func standInForInhibit(t *testing.T, script string) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "systemd-inhibit"), []byte("#!/bin/sh\n"+script), 0o700))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

func TestSuspendIsInhibitedOnlyWhileNeeded(t *testing.T) {
	held := filepath.Join(t.TempDir(), "held")
	standInForInhibit(t, `test "$1" = --what=sleep && touch `+held+` && "$4"; rm `+held)
	var needed atomic.Bool
	inBackground(t, func(ctx context.Context) {
		keepAwake(ctx, time.Millisecond, needed.Load, func(err error) { t.Error(err) })
	})
	for _, wanted := range []bool{true, false, true} {
		needed.Store(wanted)
		eventually(t, func() bool { _, err := os.Stat(held); return (err == nil) == wanted })
	}
}

func TestAFailureToInhibitSuspendIsReported(t *testing.T) {
	standInForInhibit(t, "echo Access denied >&2; exit 1")
	failures := make(chan error, 1)
	inBackground(t, func(ctx context.Context) {
		keepAwake(ctx, time.Millisecond, func() bool { return true }, func(err error) { failures <- err })
	})
	require.ErrorContains(t, <-failures, "Access denied")
}

func TestTheWatchdogIsFedOnlyWhileTheDeskAnswers(t *testing.T) {
	t.Chdir(t.TempDir())
	manager, err := net.ListenPacket("unixgram", "notify")
	require.NoError(t, err)
	t.Cleanup(func() { _ = manager.Close() })
	t.Setenv("NOTIFY_SOCKET", "notify")
	t.Setenv("WATCHDOG_USEC", "3000")

	ctx, stop := context.WithCancel(t.Context())
	asked := 0
	reportToSystemd(ctx, func(context.Context) bool {
		if asked++; asked == 5 {
			stop()
		}
		return asked <= 2
	})
	message := make([]byte, 64)
	for _, wanted := range []string{"READY=1", "WATCHDOG=1", "WATCHDOG=1", "STOPPING=1"} {
		size, _, err := manager.ReadFrom(message)
		require.NoError(t, err)
		require.Equal(t, wanted, string(message[:size]))
	}
}
