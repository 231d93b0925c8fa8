// Package jobs runs long work, such as a dive or a backtest, in the
// background, where the user can watch it and stop it.
package jobs

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"outcry/internal/events"
)

const (
	maxRunning    = 4
	maxRemembered = 50
)

// State is how far a job has come.
type State string

// The states.
const (
	Running   State = "running"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Job is a snapshot of one job. Each change is published on the bus.
type Job struct {
	ID int `json:"id"`
	// Name reads well after "the": "deep dive on NVDA".
	Name     string    `json:"name"`
	State    State     `json:"state"`
	Progress string    `json:"progress,omitempty"`
	Result   string    `json:"result,omitempty"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
}

// Work reports each step to progress, and returns its result in a sentence or two.
type Work func(ctx context.Context, progress func(step string)) (result string, err error)

type entry struct {
	Job
	cancel context.CancelFunc
}

// Runner holds the running jobs and the latest finished ones.
type Runner struct {
	bus     *events.Bus
	working sync.WaitGroup
	mu      sync.Mutex
	entries []*entry
	lastID  int
}

// NewRunner makes a runner that publishes each Job on the bus.
func NewRunner(bus *events.Bus) *Runner { return &Runner{bus: bus} }

// Start runs work until it returns, ctx ends or the job is cancelled. The
// channel gets the job's last state.
func (r *Runner) Start(ctx context.Context, name string, work Work) (<-chan Job, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	running := r.running()
	if slices.ContainsFunc(running, func(e *entry) bool { return e.Name == name }) {
		return nil, fmt.Errorf("the %s is already running", name)
	}
	if len(running) >= maxRunning {
		return nil, fmt.Errorf("%d jobs are already running; wait for one, or say stop", maxRunning)
	}
	if len(r.entries) >= maxRemembered {
		oldest := slices.IndexFunc(r.entries, func(e *entry) bool { return e.State != Running })
		r.entries = slices.Delete(r.entries, oldest, oldest+1)
	}
	r.lastID++
	ctx, cancel := context.WithCancel(ctx)
	job := &entry{Job: Job{ID: r.lastID, Name: name, State: Running, Started: time.Now()}, cancel: cancel}
	r.entries = append(r.entries, job)
	r.bus.Publish(job.Job)
	finished := make(chan Job, 1)
	r.working.Go(func() {
		defer cancel()
		state, result := perform(ctx, work, func(step string) { r.update(job, func() { job.Progress = step }) })
		finished <- r.update(job, func() { job.State, job.Result, job.Ended = state, result, time.Now() })
	})
	return finished, nil
}

func perform(ctx context.Context, work Work, progress func(string)) (state State, result string) {
	// The process also holds the stops, so a job's bug must not end it.
	defer func() {
		if fault := recover(); fault != nil {
			state, result = Failed, fmt.Sprint("a fault in Outcry: ", fault)
		}
	}()
	result, err := work(ctx, progress)
	switch {
	case ctx.Err() != nil:
		return Cancelled, ""
	case err != nil:
		return Failed, err.Error()
	default:
		return Done, result
	}
}

func (r *Runner) update(job *entry, change func()) Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.bus.Publish(job.Job)
	return job.Job
}

func (r *Runner) running() []*entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(e *entry) bool { return e.State != Running })
}

// Cancel stops the running jobs with these ids, or all of them if none is given, and returns their names.
func (r *Runner) Cancel(ids ...int) (names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, job := range r.running() {
		if len(ids) == 0 || slices.Contains(ids, job.ID) {
			job.cancel()
			names = append(names, job.Name)
		}
	}
	return names
}

// Busy is whether any job is running.
func (r *Runner) Busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.running()) > 0
}

// List returns the jobs, oldest first.
func (r *Runner) List() []Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := make([]Job, len(r.entries))
	for at, job := range r.entries {
		list[at] = job.Job
	}
	return list
}

// Wait returns when no job is running.
func (r *Runner) Wait() { r.working.Wait() }
