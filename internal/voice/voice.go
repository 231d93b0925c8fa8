// Package voice is the daemon's ear and mouth. It supervises outcry-audio and
// the speech server, and is pure Go: a crash in either is only an event here.
package voice

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/child"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/tts"
)

// shortPause brings the early transcript. It is two frames of the detector, which seldom dips so long within a phrase.
const shortPause = 64 * time.Millisecond

// Options is what the voice is made from.
type Options struct {
	Home     config.Home
	Settings *config.Settings
	Log      zerolog.Logger
	// Route must have no side effects: it is asked about readings that are then dropped.
	Route func(text string) intent.Command
	// Vocabulary is the words of all commands. Without it and Begins, there is no second reading.
	Vocabulary func() []string
	// Begins reports whether a text could be the start of a command.
	Begins func(text string) bool
	// Room, when set, takes the place of the microphone and the speaker.
	Room *Room
}

// Voice hears and speaks until it is closed. It is safe for use by many goroutines.
type Voice struct {
	options      Options
	settings     Settings
	kit          *models.Kit
	events       chan Event
	ctx          context.Context
	cancel       context.CancelFunc
	children     sync.WaitGroup
	speech       tts.Synthesiser
	floor        chan struct{} // held by the one Speak that is playing
	surroundings surroundings

	// These belong to the goroutine that runs the child.
	firstID, lastID int
	stall           *time.Timer

	mu       sync.Mutex
	conn     *audio.Conn // nil unless the child is ready
	controls audio.Controls
	level    float64
	playback *playback
}

// Start starts the ear and the speech server. It fails only on bad settings:
// a missing part or device is an event, and is tried again.
func Start(ctx context.Context, options Options) (*Voice, error) {
	v, err := open(ctx, options)
	if err == nil {
		v.startEar()
		v.startMouth()
	}
	return v, err
}

// Listen is Start with no speech server, and so no Speak.
func Listen(ctx context.Context, options Options) (*Voice, error) {
	v, err := open(ctx, options)
	if err == nil {
		v.startEar()
	}
	return v, err
}

func open(ctx context.Context, options Options) (*Voice, error) {
	v := &Voice{options: options, events: make(chan Event, 64), floor: make(chan struct{}, 1)}
	if options.Route == nil {
		v.options.Route = func(text string) intent.Command { return intent.Command{Text: text, Intent: intent.None} }
	}
	v.surroundings.route = v.options.Route
	err := options.Settings.Section("voice", &v.settings)
	if err != nil {
		return nil, err
	}
	if v.kit, err = models.Open(options.Home, options.Settings); err != nil {
		return nil, err
	}
	v.ctx, v.cancel = context.WithCancel(ctx)
	v.stall = time.AfterFunc(time.Hour, v.stalled)
	v.stall.Stop()
	return v, nil
}

func (v *Voice) startEar() {
	v.children.Go(func() { child.Keep(v.ctx, v.runEar, func(err error) { v.emit(Lost{err.Error()}) }) })
}

func (v *Voice) startMouth() {
	server := tts.NewServer(tts.Files{
		Python: v.kit.Python(), Piper: v.kit.PiperVoices()[0], Folder: filepath.Join(v.options.Home.Cache, "speech"),
		XTTS: v.kit.XTTSModel(), Speaker: v.settings.XTTSSpeaker, Clone: v.clonePath(),
	})
	if room := v.options.Room; room != nil && room.Stock {
		v.speech = server
	} else {
		v.speech = tts.NewCache(server)
	}
	v.children.Go(func() { server.Run(v.ctx, func(text string) { v.emit(Trouble{text}) }) })
}

// clonePath takes a relative path as relative to config.yaml.
func (v *Voice) clonePath() string {
	path := v.settings.Clone
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(v.options.Home.Config, path)
}

func (v *Voice) earConfig() audio.Config {
	ear := audio.Config{
		Whisper: v.kit.WhisperModel(), Silero: v.kit.VADModel(), Runtime: v.kit.OnnxRuntime(),
		Threads:    cmp.Or(v.settings.Threads, min(max(runtime.NumCPU()/2, 1), 8)),
		Microphone: v.settings.Microphone, Speaker: v.settings.Speaker,
		ShortPause: shortPause, Pause: v.settings.Pause,
	}
	if room := v.options.Room; room != nil {
		ear.FeedRate, ear.Stock = room.Rate, room.Stock
		if room.FinalOnly {
			ear.ShortPause = 0
		}
	}
	return ear
}

// Close stops the children and waits for them.
func (v *Voice) Close() {
	v.cancel()
	v.children.Wait()
}

// Events must be drained for as long as the voice is open.
func (v *Voice) Events() <-chan Event { return v.events }

func (v *Voice) emit(event Event) {
	select {
	case v.events <- event:
	case <-v.ctx.Done():
	}
}

// Level is the microphone's peak in the last tenth of a second, from 0 to 1.
func (v *Voice) Level() float64 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.level
}

// SetMuted stops or resumes listening. It holds through a restart of the child.
func (v *Voice) SetMuted(muted bool) { v.control(func(c *audio.Controls) { c.Muted = muted }) }

// PushToTalk listens while the button is down, even when muted, and takes all
// that is said until its release as one utterance.
func (v *Voice) PushToTalk(down bool) { v.control(func(c *audio.Controls) { c.Pushed = down }) }

func (v *Voice) control(change func(*audio.Controls)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change(&v.controls)
	if v.conn != nil {
		v.conn.Send(v.controls)
	}
}
