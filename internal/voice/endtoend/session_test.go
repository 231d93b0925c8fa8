package endtoend

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/voice/voicetest"
)

// session is an installation in a room.
type session struct {
	*box
	room   *voicetest.Room
	daemon *exec.Cmd

	mu    sync.Mutex
	lines []line
	// turnAt is how many lines there were before the user last spoke.
	turnAt int
	// said counts the turns that the user has spoken.
	said int
}

type line struct{ Source, Outcome, Text string }

func newSession(t *testing.T, echo bool) *session {
	s := &session{box: newBox(t), room: voicetest.NewRoom(t, echo)}
	s.environment = append(s.environment, s.room.Env...)
	return s
}

func (s *session) runDaemon() {
	s.daemon = s.command(s.program, "run", "--no-models", "--json", "--listen", "127.0.0.1:0")
	output := bufio.NewScanner(voicetest.Start(s.t, s.daemon))
	output.Buffer(nil, 1<<20)
	go func() {
		for output.Scan() {
			var shown line
			_ = json.Unmarshal(output.Bytes(), &shown)
			s.mu.Lock()
			s.lines = append(s.lines, shown)
			s.mu.Unlock()
		}
	}()
	s.awaitLine("Listening on")
}

func (s *session) conversation() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var text strings.Builder
	for _, shown := range s.lines {
		fmt.Fprintf(&text, "%-6s %-9s %s\n", shown.Source, shown.Outcome, shown.Text)
	}
	return text.String()
}

// awaitLine is Outcry's first line of this turn that has one of the outcomes, or holds one of the texts.
func (s *session) awaitLine(wanted ...string) line {
	s.t.Helper()
	for began := time.Now(); time.Since(began) < voicetest.Patience; time.Sleep(voicetest.Glance) {
		s.mu.Lock()
		lines := s.lines[s.turnAt:]
		s.mu.Unlock()
		for _, shown := range lines {
			matches := func(one string) bool { return shown.Outcome == one || strings.Contains(shown.Text, one) }
			if shown.Source == "" && slices.ContainsFunc(wanted, matches) {
				return shown
			}
		}
	}
	s.t.Fatalf("waited in vain for %q, after:\n%s", wanted, s.conversation())
	return line{}
}

func (s *session) beginTurn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turnAt = len(s.lines)
	s.room.Forget()
}

// ask says something, and returns the sound of the reply once it has been shown and spoken.
func (s *session) ask(wanted string, sentences ...string) []byte {
	s.t.Helper()
	s.say(sentences...)
	s.awaitLine(wanted)
	return s.hearOut()
}

func (s *session) say(sentences ...string) {
	s.beginTurn()
	s.said++
	s.room.Say(sentences...)
}

// stage says an order until the read-back is right, as a user would: the test profile's Whisper is the smallest there is.
func (s *session) stage(sentence, readBack string) []byte {
	s.t.Helper()
	for range 3 {
		s.say(sentence)
		reply := s.awaitLine("staged", "question", "refused", "not_understood")
		if sound := s.hearOut(); reply.Outcome == "staged" && regexp.MustCompile(readBack).MatchString(reply.Text) {
			return sound
		}
		s.typeIn("cancel", "cancelled", "Nothing is staged")
	}
	s.t.Fatalf("the order was never heard rightly:\n%s", s.conversation())
	return nil
}

// typeIn returns once the reply has been shown and spoken, so that it is not taken for the next turn's.
func (s *session) typeIn(text string, wanted ...string) {
	s.t.Helper()
	s.beginTurn()
	s.run(nil, s.program, "say", text)
	s.awaitLine(wanted...)
	s.room.Reply()
}

func (s *session) hearOut() []byte {
	// On a busy machine a read-back can fall silent part-way. Its clock starts when it is really over.
	for staged := s.status().Staged; staged != nil && staged.ExpiresAt.IsZero(); staged = s.status().Staged {
		s.room.Reply()
		time.Sleep(10 * voicetest.Glance)
	}
	return s.room.Reply()
}

type status struct {
	Mode   string
	Halted bool
	Staged *struct {
		ExpiresAt time.Time `json:"expires_at"`
	}
	Positions []struct{ Symbol, Quantity string }
	Orders    []any
}

func (s *session) status() (now status) {
	require.NoError(s.t, json.Unmarshal(s.run(nil, s.program, "status", "--json"), &now))
	return now
}

func (s *session) requireNothingSent() {
	s.t.Helper()
	now := s.status()
	require.Empty(s.t, now.Positions, s.conversation())
	require.Empty(s.t, now.Orders, s.conversation())
}

// audioChild is the process id of the daemon's outcry-audio.
func (s *session) audioChild() int {
	listings, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.daemon.Process.Pid))
	for _, listing := range listings {
		children, _ := os.ReadFile(listing)
		for child := range strings.FieldsSeq(string(children)) {
			if name, _ := os.ReadFile("/proc/" + child + "/comm"); string(name) == "outcry-audio\n" {
				id, _ := strconv.Atoi(child)
				return id
			}
		}
	}
	s.t.Fatal("the daemon has no outcry-audio")
	return 0
}
