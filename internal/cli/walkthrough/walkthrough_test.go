package walkthrough

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/cli/interview"
	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
	"outcry/internal/voice"
	"outcry/internal/voice/audio"
)

func newHome(t *testing.T) config.Home {
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	return home
}

// answering reads the settings afresh, and types one answer a line.
func answering(t *testing.T, home config.Home, answers ...string) (Guide, *strings.Builder) {
	settings, err := config.Load(home)
	require.NoError(t, err)
	var asked strings.Builder
	typed := strings.NewReader(strings.Join(answers, "\r\n") + "\n")
	return Guide{Ask: interview.New(t.Context(), typed, &asked), Home: home, Settings: settings}, &asked
}

func section[T any](t *testing.T, home config.Home, key string) (value T) {
	guide, _ := answering(t, home)
	require.NoError(t, guide.Settings.Section(key, &value))
	return value
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestEnterChangesNothing(t *testing.T) {
	t.Setenv("OUTCRY_PROFILE", "gpu")
	t.Setenv("OUTCRY_AUDIO", filepath.Join(t.TempDir(), "absent"))
	home := newHome(t)
	guide, _ := answering(t, home, make([]string, 8)...)
	settings, note := read(t, home.File()), read(t, guide.strategyNote())
	require.NoError(t, guide.Sound(t.Context()))
	require.NoError(t, guide.Limits())
	require.Equal(t, settings, read(t, home.File()))
	require.Equal(t, note, read(t, guide.strategyNote()))
	kit, err := models.Open(home, guide.Settings)
	require.NoError(t, err)
	require.False(t, kit.XTTSAccepted())
}

func TestLimitsAreAskedAgainUntilTheyAreClearAndInRange(t *testing.T) {
	home := newHome(t)
	guide, asked := answering(t, home, "0.5", "500%", "0.5 %", "1%", "", "8%", "2,5%", "90%", "2.5%", "Berkshire", "vti, $aapl brk-b ON")
	_, body, _ := strings.Cut(read(t, guide.strategyNote()), "\n---\n")
	require.NoError(t, guide.Limits())
	require.Equal(t, 2, strings.Count(asked.String(), "Write it with a percent sign"))
	require.Contains(t, asked.String(), "BERKSHIRE is not a ticker")

	rules, err := strategy.ReadRules(guide.strategyNote())
	require.NoError(t, err)
	limits := section[risk.Limits](t, home, "breakers")
	require.Equal(t, []string{"0.5%", "1%", "2%", "8%", "2.5%"}, []string{
		rules.Shares.RiskPerTrade.String(), rules.LongOptions.RiskPerTrade.String(), rules.Spreads.RiskPerTrade.String(),
		rules.TotalRisk.String(), limits.DailyLoss.String(),
	})
	require.Equal(t, []string{"VTI", "AAPL", "BRK.B", "ON"}, limits.Core)
	require.True(t, strings.HasSuffix(read(t, guide.strategyNote()), "\n---\n"+body))

	guide, _ = answering(t, home, "", "", "", "", "", "None")
	require.NoError(t, guide.Limits())
	require.Empty(t, section[risk.Limits](t, home, "breakers").Core)
}

func TestAnswersGivenBeforeTheInputEndsAreKept(t *testing.T) {
	guide, _ := answering(t, newHome(t), "1%")
	require.ErrorIs(t, guide.Limits(), interview.ErrNoAnswer)
	rules, err := strategy.ReadRules(guide.strategyNote())
	require.NoError(t, err)
	require.Equal(t, "1%", rules.Shares.RiskPerTrade.String())
}

func TestDevicesAndTheVoiceAreSaved(t *testing.T) {
	t.Setenv("OUTCRY_PROFILE", "gpu")
	home, recording := newHome(t), filepath.Join(t.TempDir(), "my voice.wav")
	require.NoError(t, os.WriteFile(recording, nil, 0o600))
	guide, _ := answering(t, home, "7", "2", "2", "maybe", "YES", "absent.wav", "'"+recording+"'", "1,5", "9", "1.25")
	current := section[voice.Settings](t, home, "voice")
	require.NoError(t, guide.devices([]audio.Device{
		{Name: "HDA Intel: ALC1220 Analog (hw:0,0)", Speaker: true}, {Name: "Yeti: USB Audio #1 (hw:2,0)", Microphone: true},
	}, current))
	require.NoError(t, guide.voice(current))

	saved := section[voice.Settings](t, home, "voice")
	require.Equal(t, "Yeti: USB Audio #1 (hw:2,0)", saved.Microphone)
	require.Equal(t, "HDA Intel: ALC1220 Analog (hw:0,0)", saved.Speaker)
	require.Equal(t, recording, saved.Clone)
	require.Equal(t, 1.25, saved.Speed)
}
