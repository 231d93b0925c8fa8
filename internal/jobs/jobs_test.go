package jobs_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/events"
	"outcry/internal/jobs"
)

func untilStopped(ctx context.Context, _ func(string)) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func TestAJobPublishesEachStepAndItsEnd(t *testing.T) {
	var bus events.Bus
	updates, _ := events.Subscribe[jobs.Job](&bus, 8)
	finished, err := jobs.NewRunner(&bus).Start(t.Context(), "dive", func(_ context.Context, progress func(string)) (string, error) {
		progress("half")
		return "Pass.", nil
	})
	require.NoError(t, err)
	require.Equal(t, "Pass.", (<-finished).Result)
	require.Equal(t, jobs.Running, (<-updates).State)
	require.Equal(t, "half", (<-updates).Progress)
	require.Equal(t, jobs.Done, (<-updates).State)
}

func TestAnErrorOrAPanicFailsOnlyTheJob(t *testing.T) {
	runner := jobs.NewRunner(&events.Bus{})
	for _, work := range []jobs.Work{
		func(context.Context, func(string)) (string, error) { return "", errors.New("oops") },
		func(context.Context, func(string)) (string, error) { panic("oops") },
	} {
		finished, err := runner.Start(t.Context(), "dive", work)
		require.NoError(t, err)
		job := <-finished
		require.Equal(t, jobs.Failed, job.State)
		require.Contains(t, job.Result, "oops")
	}
}

func TestJobsAreBoundedAndCanBeCancelled(t *testing.T) {
	runner := jobs.NewRunner(&events.Bus{})
	for number := range 4 {
		_, err := runner.Start(t.Context(), fmt.Sprint("job ", number), untilStopped)
		require.NoError(t, err)
	}
	_, err := runner.Start(t.Context(), "job 0", untilStopped)
	require.EqualError(t, err, "the job 0 is already running")
	_, err = runner.Start(t.Context(), "job 4", untilStopped)
	require.ErrorContains(t, err, "4 jobs are already running")

	require.Equal(t, []string{"job 1"}, runner.Cancel(2))
	runner.Cancel()
	runner.Wait()
	for range 60 {
		finished, err := runner.Start(t.Context(), "again", untilStopped)
		require.NoError(t, err)
		runner.Cancel()
		require.Equal(t, jobs.Cancelled, (<-finished).State)
	}
	require.Len(t, runner.List(), 50)
}
