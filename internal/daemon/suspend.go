package daemon

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"outcry/internal/sleep"
)

// keepAwake holds off suspend for as long as needed says so. It reports a
// failure once for each stretch of need.
func keepAwake(ctx context.Context, every time.Duration, needed func() bool, failed func(error)) {
	for sleep.For(ctx, every) {
		if !needed() {
			continue
		}
		release, ended := inhibitSuspend()
		for sleep.For(ctx, every) && needed() {
			select {
			case err := <-ended:
				failed(err)
			default:
			}
		}
		release()
	}
}

// inhibitSuspend holds a logind lock through a child that reads a pipe, so the
// lock cannot outlive the daemon, however that dies.
func inhibitSuspend() (release func(), ended <-chan error) {
	failure := make(chan error, 1)
	child := exec.Command("systemd-inhibit", "--what=sleep", "--who=Outcry", "--why=Open positions rely on Outcry for their stops", "cat")
	pipe, err := child.StdinPipe()
	if err != nil {
		failure <- err
		return func() {}, failure
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		output, err := child.CombinedOutput()
		failure <- fmt.Errorf("systemd-inhibit ended: %s (%w)", output, err)
	}()
	return func() { _ = pipe.Close(); <-gone }, failure
}
