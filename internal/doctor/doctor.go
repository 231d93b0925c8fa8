// Package doctor tries each part of an installation and gives the fix for each failure.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/daemon"
)

// Status is how a part fared.
type Status string

// A Warning is for what Outcry can run without or in spite of.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Finding is the outcome of one check. All but an OK one have a fix.
type Finding struct {
	Part   string `json:"part"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// String is a line for a person, with the fix under it.
func (f Finding) String() string {
	line := fmt.Sprintf("%-7s  %-8s  %s", f.Status, f.Part, f.Detail)
	if f.Fix != "" {
		line += "\n" + strings.Repeat(" ", 19) + f.Fix
	}
	return line
}

// exam is one part's checks in progress.
type exam struct {
	ctx      context.Context
	home     config.Home
	settings *config.Settings
	part     string
	report   func(Finding)
}

type part struct {
	name  string
	check func(*exam)
}

// The slow parts come last.
var parts = []part{
	{"settings", (*exam).checkSettings},
	{"files", (*exam).checkFiles},
	{"account", (*exam).checkAccount},
	{"profile", (*exam).checkProfile},
	{"voice", (*exam).checkVoice},
	{"advice", (*exam).checkAdvice},
}

// Parts names what can be checked.
func Parts() []string {
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = part.name
	}
	return names
}

// Examine checks the named parts, or all of them, and reports each finding
// as it is made. Only withOrder makes it send anything to a broker.
func Examine(ctx context.Context, home config.Home, names []string, withOrder bool, report func(Finding)) {
	e := &exam{ctx: ctx, home: home, report: report}
	if !e.openHome() {
		return
	}
	for _, part := range parts {
		if ctx.Err() == nil && (len(names) == 0 || slices.Contains(names, part.name)) {
			e.part = part.name
			part.check(e)
		}
	}
	if withOrder && ctx.Err() == nil {
		e.part = "order"
		e.tryOrder()
	}
}

func (e *exam) openHome() bool {
	e.part = "files"
	if e.failedOn(e.home.Prepare(), fixFolder) {
		return false
	}
	var err error
	e.part = "settings"
	e.settings, err = config.Load(e.home)
	return !e.failedOn(err, fixLine)
}

func (e *exam) pass(format string, args ...any) {
	e.report(Finding{Part: e.part, Status: OK, Detail: fmt.Sprintf(format, args...)})
}

func (e *exam) warn(detail, fix string) { e.report(Finding{e.part, Warning, detail, fix}) }

// fail blames no part for an interrupt.
func (e *exam) fail(detail, fix string) {
	if e.ctx.Err() == nil {
		e.report(Finding{e.part, Failed, detail, fix})
	}
}

func (e *exam) failedOn(err error, fix string) bool {
	if err != nil {
		e.fail(err.Error(), fix)
	}
	return err != nil
}

func (e *exam) daemonRuns() bool {
	_, err := control.Call[any](e.ctx, e.home.Socket(), daemon.CallStatus, nil, nil)
	return !errors.Is(err, control.ErrNotRunning)
}
