package endtoend

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/bench"
	"outcry/internal/voice/decode"
	"outcry/internal/voice/spoken"
	"outcry/internal/voice/voicetest"
)

const sharesOrder, sharesReadBack = "Computer, buy twenty shares of Intel.", "Buy 20 shares of INTC"

func (s *session) requireHeld(symbol, quantity string) {
	s.t.Helper()
	s.awaitLine("Filled")
	now := s.status()
	require.Len(s.t, now.Positions, 1, s.conversation())
	require.Regexp(s.t, symbol, now.Positions[0].Symbol)
	require.Equal(s.t, quantity, now.Positions[0].Quantity)
	require.Empty(s.t, now.Orders)
}

// requireSentUnconfirmed tries again if the order is held, as it rightly is when a busy machine makes hearing lapse.
func (s *session) requireSentUnconfirmed() {
	s.t.Helper()
	for range 4 {
		s.stage(sharesOrder, sharesReadBack)
		if s.awaitLine("sent", "It waits").Outcome == "sent" {
			s.requireHeld("^INTC$", "20")
			return
		}
		s.typeIn("cancel", "cancelled")
	}
	s.t.Fatalf("autopilot held every order:\n%s", s.conversation())
}

// transcribe is what Whisper makes of the speaker's sound, in words.
func (s *session) transcribe(sound []byte) string {
	var heard []string
	for _, result := range s.route(s.save(sound, "speaker.wav")) {
		heard = append(heard, decode.Words(spoken.Words(result.Text))...)
	}
	return strings.Join(heard, " ")
}

// The microphone hears the speaker throughout, as on a desk with no headphones.
func TestASpokenOrderIsReadBackConfirmedAndFilledOnce(t *testing.T) {
	t.Parallel()
	s := newSession(t, true)
	s.runDaemon()
	s.run(nil, s.program, "practice", "price", "NVDA", "135")
	const order, terms = "Buy two Nvidia one forty calls.", `Buy 2 NVDA \w+ \d+ 140 calls`

	s.stage(order, terms)
	s.ask("cancelled", "Don't send it.")
	s.ask("not_sent", "Send it.")
	s.requireNothingSent()

	readBack := s.stage(order, terms)
	s.ask("sent", "Send it.")
	s.requireHeld(`^NVDA\d{6}C00140000$`, "2")
	require.Eventually(t, func() bool { return strings.Contains(s.transcribe(s.room.Reply()), "target") }, voicetest.Patience, time.Second,
		"the fill was not spoken to its end")
	s.ask("not_sent", "Send it.")
	require.Equal(t, "2", s.status().Positions[0].Quantity)
	require.Empty(t, s.status().Orders)

	require.Regexp(t, `\b(buy|by) (two|to) .* one (hundred )?forty calls`, s.transcribe(readBack))
	require.Equal(t, s.said, strings.Count(s.conversation(), "spoken "), "Outcry took its own voice for a turn:\n%s", s.conversation())
	t.Logf("the read-back and the order before it took %s", audio.Length(len(readBack)/4, bench.Rate))
}

func TestALateOrRetractedConfirmationSendsNothing(t *testing.T) {
	t.Parallel()
	s := newSession(t, false)
	s.runDaemon()
	s.stage(sharesOrder, sharesReadBack)
	s.ask("cancelled", "Send it.", "No, wait.")
	s.requireNothingSent()

	s.stage(sharesOrder, sharesReadBack)
	require.Eventually(t, func() bool { return s.status().Staged == nil }, 2*time.Minute, time.Second)
	s.ask("not_sent", "Send it.")
	s.requireNothingSent()
}

func TestInAutopilotAnAddressedOrderGoesUnconfirmed(t *testing.T) {
	t.Parallel()
	s := newSession(t, false)
	s.runDaemon()
	s.ask("staged", "Computer, turn on autopilot.")
	require.Equal(t, "confirm", s.status().Mode)
	s.ask("sent", "Send it.")
	require.Equal(t, "autopilot", s.status().Mode, s.conversation())
	s.requireSentUnconfirmed()
}

func TestKillingTheAudioChildDropsTheStagedOrderAndOutcryHearsAgain(t *testing.T) {
	t.Parallel()
	s := newSession(t, false)
	s.runDaemon()
	s.room.Say(sharesOrder)
	s.awaitLine("staged")
	s.beginTurn()
	killedAt := time.Now()
	require.NoError(t, syscall.Kill(s.audioChild(), syscall.SIGKILL))
	s.awaitLine("The staged order was dropped")
	require.Nil(t, s.status().Staged)
	s.awaitLine("Listening on")
	t.Logf("hearing again after %s", time.Since(killedAt))
	s.ask("not_sent", "Send it.")
	s.requireNothingSent()
}

func TestSpeechOverTheReadBackCanCancelButNeverConfirm(t *testing.T) {
	t.Parallel()
	s := newSession(t, false)
	s.runDaemon()
	for interruption, outcome := range map[string]string{"Send it.": "not_sent", "Cancel.": "cancelled"} {
		s.room.Speech(0, interruption)
		s.beginTurn()
		s.room.Say(sharesOrder)
		s.awaitLine("staged")
		s.ask(outcome, interruption)
		require.Nil(t, s.status().Staged)
	}
	s.requireNothingSent()
}

func TestItsOwnEchoIsNoObjectionInAutopilot(t *testing.T) {
	t.Parallel()
	s := newSession(t, true)
	s.runDaemon()
	s.run(nil, s.program, "say", "autopilot on")
	s.typeIn("send it", "Autopilot is on")
	s.requireSentUnconfirmed()
}
