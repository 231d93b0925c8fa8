// Package daemon wires Outcry's parts together, starts them and stops them.
// Each area beyond the desk and the dialog has one file here, with one wire function.
package daemon

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"outcry/internal/account"
	"outcry/internal/books"
	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/dialog"
	"outcry/internal/dialog/commands"
	"outcry/internal/events"
	"outcry/internal/jobs"
	"outcry/internal/market/earnings"
	"outcry/internal/market/feed"
	"outcry/internal/trading/desk"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

// farewellPatience bounds the last words, so that a shutdown stays prompt.
const farewellPatience = 8 * time.Second

// Options is what the user chose when starting the daemon.
type Options struct {
	Home     config.Home
	Settings *config.Settings
	NoAudio  bool
	NoModels bool
	// Listen is the dashboard's address, if not the one in the settings.
	Listen  string
	Verbose bool
	// Bus lets the caller subscribe before anything is published. It may be nil.
	Bus *events.Bus
	// Room, when set, takes the place of the microphone and the speaker.
	Room *voice.Room
}

// Daemon is a running Outcry. Its fields are set before any area is wired.
type Daemon struct {
	Options
	Account    account.Choice
	Connection account.Connection
	Log        zerolog.Logger
	// Journal is nil if it could not be opened. Entries are then halted, and exits go on.
	Journal  *sql.DB
	Feed     *feed.Feed
	Earnings *earnings.Calendar
	Desk     *desk.Desk
	Commands *commands.Commands
	Router   *intent.Router
	Jobs     *jobs.Runner
	Dialog   *dialog.Dialog
	Control  control.Server
	advising
	// Books is nil if they could not be opened.
	Books *books.Books
	// Notices has every notice since the start, for one reader.
	Notices <-chan events.Notice
	// DashboardLink holds a token, so it goes to the console and nowhere else.
	DashboardLink string
	// Voice is nil without audio. It is set after the areas are wired, and before their work starts.
	Voice *voice.Voice

	// ctx ends first at shutdown. The desk and the voice outlive it.
	ctx      context.Context
	stop     context.CancelFunc
	stopDesk func()
	plan     atomic.Pointer[feed.Plan]
	// selfStaged is the tickets that the desk stages unasked.
	selfStaged <-chan desk.Ticket
	started    chan struct{}
	working    sync.WaitGroup
	closers    []func()
}

// Start returns once the daemon takes commands. It then runs until Close, whatever becomes of ctx.
func Start(ctx context.Context, options Options) (*Daemon, error) {
	d := newDaemon(ctx, options)
	notices, _ := events.Subscribe[events.Notice](d.Bus, 1024)
	d.Notices, _ = events.Subscribe[events.Notice](d.Bus, 1024)
	err := d.start(
		d.openAccount, d.openDesk, d.wireDialog, d.watchOverDesk,
		d.wireAdvisor, d.wireResearch, d.wireBooks, d.wireWeb,
		func() error { return d.startListening(notices) }, d.serveControl,
	)
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Daemon) start(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			d.release()
			return err
		}
	}
	close(d.started)
	d.Log.Info().Str("account", string(d.Account.Kind)).Msg("started")
	return nil
}

func newDaemon(ctx context.Context, options Options) *Daemon {
	options.Bus = cmp.Or(options.Bus, &events.Bus{})
	d := &Daemon{Options: options, Jobs: jobs.NewRunner(options.Bus), started: make(chan struct{})}
	d.ctx, d.stop = context.WithCancel(context.WithoutCancel(ctx))
	return d
}

func (d *Daemon) openAccount() (err error) {
	if d.Account, err = account.Choose(d.Home, d.Settings); err != nil {
		return err
	}
	unlock, err := d.Account.Lock(d.Home)
	if err != nil {
		return err
	}
	d.onClose(unlock)
	level := zerolog.InfoLevel
	if d.Verbose {
		level = zerolog.DebugLevel
	}
	log, file := openLog(d.Home.Log(), d.Account.Keys, level)
	d.Log = log
	d.onClose(func() { _ = file.Close() })
	return d.connect()
}

func (d *Daemon) connect() (err error) {
	if d.Connection, err = d.Account.Connect(d.Home, d.Settings); err != nil {
		return err
	}
	d.onClose(func() { _ = d.Connection.Close() })
	d.Feed, err = feed.New(d.Connection.Endpoint)
	return err
}

// Now is the market's time.
func (d *Daemon) Now() time.Time { return d.Connection.Now() }

// Greeting says which account this is, and how to be heard.
func (d *Daemon) Greeting() string {
	lines := []string{d.Account.String()}
	if d.DashboardLink != "" {
		lines = append(lines, "Dashboard: "+d.DashboardLink)
	}
	hearing := "Audio is off, so type"
	if !d.NoAudio {
		hearing = fmt.Sprintf("The listening mode is %s. Speak, or type", d.Dialog.State().Listening)
	}
	return strings.Join(append(lines, hearing+` here or to "outcry say". Try: help`), "\n")
}

// spawn runs work from when the daemon has started until it closes. If the
// work fails the user is told, and the rest of the daemon carries on.
func (d *Daemon) spawn(name string, work func(ctx context.Context) error) {
	d.working.Go(func() {
		defer func() {
			if fault := recover(); fault != nil {
				d.warn(fmt.Sprintf("A fault in Outcry stopped %s: %v.", name, fault))
			}
		}()
		select {
		case <-d.ctx.Done():
			return
		case <-d.started:
		}
		if err := work(d.ctx); err != nil && d.ctx.Err() == nil {
			d.warn(dialog.Sentence(name + " stopped: " + err.Error()))
		}
	})
}

// onClose adds a step to the shutdown. The steps run last first, after all
// turns, jobs and spawned work have ended.
func (d *Daemon) onClose(step func()) { d.closers = append(d.closers, step) }

// warn tells the user, in one line, of a part that is missing or failing.
func (d *Daemon) warn(text string) {
	d.Log.Warn().Msg(text)
	d.Bus.Publish(events.Notice{At: time.Now(), Kind: events.KindHealth, Text: text})
}

// Close stops everything, and returns what the user should know about the positions left behind.
func (d *Daemon) Close() (farewell string) {
	d.quiesce()
	d.stopDesk()
	snapshot := d.Desk.Snapshot()
	farewell = commands.Farewell(snapshot)
	d.Log.Info().Msg(farewell)
	if len(snapshot.Unprotected()) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), farewellPatience)
		defer cancel()
		d.Dialog.Farewell(ctx, farewell)
	}
	d.release()
	return farewell
}

func (d *Daemon) quiesce() {
	d.stop()
	d.working.Wait()
	d.Jobs.Wait()
	if d.Dialog != nil {
		d.Dialog.Wait()
	}
}

func (d *Daemon) release() {
	d.quiesce()
	for _, step := range slices.Backward(d.closers) {
		step()
	}
	d.closers = nil
}
