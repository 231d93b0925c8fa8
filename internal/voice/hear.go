package voice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"outcry/internal/models"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/intent"
)

// tradingHints open Whisper's prompt. It is a list of words, because Whisper
// can repeat a prompt that it was given, and a list is no command.
var tradingHints = strings.Fields("buy sell shares calls puts quote autopilot halt spread straddle watchlist backtest twenty five hundred fifteenth dollars")

// stallLimit is several missed heartbeats.
const stallLimit = 700 * time.Millisecond

// stalled reports a lapse in hearing as an utterance with no text, since the
// user may have spoken. Autopilot must not take it for silence.
func (v *Voice) stalled() {
	if v.options.Room == nil {
		v.emit(SpeechStarted{ID: -1, At: time.Now()})
		v.emit(Transcript{ID: -1, Final: true})
	}
}

// runEar runs one child to its end.
func (v *Voice) runEar(up func()) error {
	for _, gap := range v.kit.Gaps() {
		if gap.Part == models.Hearing {
			return errors.New(gap.What + " is missing. " + gap.Fix)
		}
	}
	v.firstID = v.lastID
	err := audio.Run(v.ctx, v.earConfig(), func(conn *audio.Conn, message any) {
		if _, ready := message.(audio.Ready); ready {
			up()
		}
		if room := v.options.Room; room != nil {
			room.observe(conn, message)
		}
		v.handle(conn, message)
	})
	v.mu.Lock()
	defer v.mu.Unlock()
	v.conn, v.level = nil, 0
	if v.playback != nil {
		v.playback.abort(err)
	}
	return err
}

func (v *Voice) handle(conn *audio.Conn, message any) {
	switch message := message.(type) {
	case audio.Ready:
		conn.Send(v.lexicon())
		v.mu.Lock()
		v.conn = conn
		conn.Send(v.controls)
		v.mu.Unlock()
		v.emit(Ready{message.Microphone, message.Speaker})
		if v.kit.Name == "gpu" && !message.OnGPU {
			v.emit(Trouble{"Whisper found no GPU, so Outcry will be slow to hear. Check the driver, or use the cpu profile."})
		}
	case audio.Level:
		v.stall.Reset(stallLimit)
		v.mu.Lock()
		v.level = message.Peak
		v.mu.Unlock()
	case audio.Onset:
		v.lastID = v.firstID + message.ID
		v.emit(SpeechStarted{v.lastID, message.At.Time(), message.OverPlayback})
	case audio.Reading:
		conn.Send(v.judge(message.Text))
	case audio.Beginnings:
		conn.Send(audio.Verdict{Begins: slices.ContainsFunc(message.Texts, v.options.Begins)})
	case audio.Heard:
		v.options.Log.Debug().Bool("final", message.Final).Dur("whisper", message.Pass).Dur("search", message.Search).Msg("heard")
		v.emit(v.surroundings.interpret(Transcript{
			ID: v.firstID + message.ID, Text: message.Text, Rival: message.Rival, Start: message.Start.Time(), End: message.End.Time(),
			Final: message.Final, OverPlayback: message.OverPlayback, Pushed: message.Pushed, Guessed: message.Guessed,
		}))
	case audio.Playing, audio.Played:
		v.mu.Lock()
		defer v.mu.Unlock()
		v.playback.note(message)
	}
}

func (v *Voice) lexicon() audio.Lexicon {
	lexicon := audio.Lexicon{Hints: slices.Concat(tradingHints, v.settings.Hints)}
	if v.options.Vocabulary != nil && v.options.Begins != nil {
		lexicon.Words = v.options.Vocabulary()
	}
	return lexicon
}

// neverGuessed are the intents that act with no read-back to catch a wrong guess, that approve one, or that do away with them.
var neverGuessed = []intent.Intent{intent.Confirm, intent.Again, intent.Wake, intent.Mute, intent.Halt, intent.AutopilotOn}

func (v *Voice) judge(text string) audio.Verdict {
	command := v.options.Route(text)
	return audio.Verdict{Sense: senseOf(command), Meaning: fmt.Sprint(command.Intent, command.Fields())}
}

func senseOf(command intent.Command) audio.Sense {
	switch {
	case slices.Contains(neverGuessed, command.Intent) || command.Reason != "":
		return audio.Verbatim
	case command.Intent == intent.None || command.Intent == intent.Clarify || command.Guessed:
		return audio.Unclear
	case command.Intent == intent.Order && !command.Shares && len(command.Fields()) <= 2:
		// A side and a name alone are a sound away from much ordinary talk: "led by Apple".
		return audio.Verbatim
	}
	return audio.Command
}
