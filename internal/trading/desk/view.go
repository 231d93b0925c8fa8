package desk

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// viewPatience is how long a view waits for the account to reconcile.
	viewPatience = 10 * time.Second
	viewLife     = accountLife / 3
)

// View previews as the desk would, for a command that runs without the daemon.
// It performs the machine's reads and no other effect, so it sends and writes nothing.
type View struct {
	mu   sync.Mutex
	desk *Desk
}

// OpenView reads the journal and the broker.
func OpenView(ctx context.Context, options Options) (*View, error) {
	d, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	view := &View{desk: d}
	view.settle((<-d.inbox).event)
	return view, view.read(ctx)
}

// Snapshot is the account as last read.
func (v *View) Snapshot() *Snapshot { return v.desk.Snapshot() }

// Preview is Desk.Preview, on a reading of the account that is fresh enough to judge by.
func (v *View) Preview(order Order) (Ticket, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.desk.world.elapsed()-v.desk.machine.sync.readAt > viewLife {
		if err := v.read(context.Background()); err != nil {
			return Ticket{}, err
		}
	}
	return v.desk.Preview(order)
}

func (v *View) read(ctx context.Context) error {
	sync := &v.desk.machine.sync
	v.settle(command((*machine).hurrySync))
	for began := time.Now(); !sync.reconciled && sync.fault == "" && time.Since(began) < viewPatience && ctx.Err() == nil; {
		time.Sleep(tickEvery / 4)
		v.settle(command((*machine).hurrySync))
	}
	if !sync.reconciled || sync.fault != "" {
		return errors.New("the account cannot be read: " + cmp.Or(sync.fault, "its positions do not yet agree with the journal"))
	}
	return nil
}

// settle applies an event, and then the results of the reads that follow from it.
func (v *View) settle(first event) {
	for pending := []event{first}; len(pending) > 0; pending = pending[1:] {
		for _, e := range v.desk.guardedStep(pending[0]) {
			switch e.(type) {
			case readBroker, readQuotes, lookUp:
				pending = append(pending, e.perform(v.desk.world))
			}
		}
	}
	v.desk.publish()
}
