// Package audio is the protocol between the daemon and outcry-audio, and the
// daemon's handle on that child. Messages are gob values on the child's
// standard input and output; the child exits when its input closes.
package audio

import (
	"encoding/gob"
	"io"
	"sync"
	"time"
)

// Rate is the sample rate that the voice detector and Whisper take.
const Rate = 16000

// Config is the first message to the child.
type Config struct {
	Whisper, Silero, Runtime string
	Threads                  int
	// Microphone and Speaker are parts of device names; empty means the default.
	Microphone, Speaker string
	// FeedRate, when set, replaces the devices: the microphone is what Feed
	// brings, at this rate, and the speaker keeps time but makes no sound.
	FeedRate int
	// ShortPause brings an early transcript (none if zero) and Pause the final one.
	ShortPause, Pause time.Duration
	// Stock transcribes with Whisper's own settings, as the benchmark's baseline.
	Stock bool
}

// Messages to the child.
type (
	// Lexicon is the words that hint the first reading, and those that bound the second.
	Lexicon struct{ Hints, Words []string }
	// Controls is the state of the mute switch and the talk button.
	Controls struct{ Muted, Pushed bool }
	// Play is the next piece of one playback.
	Play struct {
		ID, Rate int
		Samples  []float32
		Last     bool
	}
	// Stop cuts the playback short.
	Stop struct{}
	// Feed is microphone audio whose last sample was captured at End.
	Feed struct {
		Samples []float32
		End     Instant
	}
	// Flush comes back once everything fed before it has been transcribed.
	Flush struct{}
	// Verdict answers a Reading or Beginnings.
	Verdict struct {
		Sense Sense
		// Meaning is equal for texts that are the same command.
		Meaning string
		Begins  bool
	}
)

// Messages from the child.
type (
	// Ready names the devices, once the models are loaded.
	Ready struct {
		Microphone, Speaker string
		OnGPU               bool
	}
	// Failed is the child's last message.
	Failed struct{ Cause string }
	// Level is the microphone's recent peak. It is also the child's heartbeat.
	Level struct{ Peak float64 }
	// Onset says that speech began, or went on after an early transcript.
	Onset struct {
		ID           int
		At           Instant
		OverPlayback bool
	}
	// Reading asks what the router makes of a text.
	Reading struct{ Text string }
	// Beginnings asks whether any of the texts could begin a command.
	Beginnings struct{ Texts []string }
	// Heard is a transcript.
	Heard struct {
		ID                                   int
		Text, Rival                          string
		Start, End                           Instant
		Final, OverPlayback, Pushed, Guessed bool
		// Began is when Whisper took it up. Pass is the time of its first reading and Search of its second.
		Began        Instant
		Pass, Search time.Duration
	}
	// Playing gives the time of a playback's first sound.
	Playing struct {
		ID int
		At Instant
	}
	// Played gives the time of a playback's last sound.
	Played struct {
		ID  int
		At  Instant
		Cut bool
	}
)

// Sense is how much the router makes of a reading.
type Sense int

// The senses, from least to most.
const (
	// Unclear is no command, one with something missing, or one that the router had to guess at.
	Unclear Sense = iota
	// Command is a command as it stands.
	Command
	// Verbatim counts only when it is what Whisper wrote unaided, as the confirm
	// phrase must be. No second reading may produce or replace it.
	Verbatim
)

func init() {
	for _, message := range []any{
		Config{}, Lexicon{}, Controls{}, Play{}, Stop{}, Feed{}, Flush{}, Verdict{},
		Ready{}, Failed{}, Level{}, Onset{}, Reading{}, Beginnings{}, Heard{}, Playing{}, Played{},
	} {
		gob.Register(message)
	}
}

// Conn is one end of the protocol. Any goroutine may Send, and one may Receive.
type Conn struct {
	sending sync.Mutex
	encoder *gob.Encoder
	decoder *gob.Decoder
}

// NewConn speaks the protocol over a pair of pipes.
func NewConn(in io.Reader, out io.Writer) *Conn {
	return &Conn{encoder: gob.NewEncoder(out), decoder: gob.NewDecoder(in)}
}

// Send writes one message. A failure means that the other end has gone, which Receive reports.
func (c *Conn) Send(message any) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_ = c.encoder.Encode(&message)
}

// Receive waits for the next message.
func (c *Conn) Receive() (any, error) {
	var message any
	err := c.decoder.Decode(&message)
	return message, err
}
