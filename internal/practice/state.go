package practice

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"outcry/internal/config"
)

// record is one line of the state file: the account as it stands, with the
// orders that changed and the activities that are new. Lines are appended, so
// a change costs one small write, and are folded into one at each start.
type record struct {
	Account    *account   `json:"account"`
	Orders     []*order   `json:"orders,omitempty"`
	Activities []activity `json:"activities,omitempty"`
}

type stateFile struct {
	*os.File
	// size is where the last whole line ends.
	size int64
}

func (b *Broker) changed() { b.unsaved.Account = &b.account }

func (b *Broker) save() error {
	if b.unsaved.Account != nil && b.file != nil {
		if err := b.file.add(b.unsaved); err != nil {
			return fmt.Errorf("the practice account could not be saved: %w", err)
		}
	}
	b.unsaved = record{}
	return nil
}

func (f *stateFile) add(change record) error {
	line, err := json.Marshal(change)
	if err != nil {
		return err
	}
	written, err := f.WriteAt(append(line, '\n'), f.size)
	if err == nil {
		err = f.Sync()
	}
	if err != nil {
		return errors.Join(err, f.Truncate(f.size))
	}
	f.size += int64(written)
	return nil
}

func (b *Broker) load() error {
	path := b.options.StateFile
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		// A last line without its end was cut off by a crash, before any reply. The first is written whole or not at all.
		if number > 1 && !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		var change record
		if err := json.Unmarshal(line, &change); err != nil || change.Account == nil || change.Account.Time.IsZero() || slices.Contains(change.Orders, nil) {
			return fmt.Errorf("line %d is damaged; move the folder away to start a new account", number)
		}
		b.replay(change)
	}
	for _, each := range b.orders {
		if !each.Status.Final() {
			b.working = append(b.working, each)
		}
	}
	whole, err := json.Marshal(record{Account: &b.account, Orders: b.orders, Activities: b.activities})
	if err != nil {
		return err
	}
	if err := config.WriteFile(path, append(whole, '\n')); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	b.file = &stateFile{File: file, size: int64(len(whole) + 1)}
	return err
}

func (b *Broker) replay(change record) {
	b.account = *change.Account
	b.activities = append(b.activities, change.Activities...)
	for _, saved := range change.Orders {
		if known := b.byID[saved.ID]; known != nil {
			*known = *saved
		} else {
			b.index(saved)
		}
	}
}
