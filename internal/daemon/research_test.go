package daemon

import (
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/dialog"
)

func TestSpokenResearchRunsAsAJobWithAShortResult(t *testing.T) {
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	d, err := Start(t.Context(), Options{Home: home, Settings: config.Defaults(), NoAudio: true, NoModels: true, Listen: "127.0.0.1:0"})
	require.NoError(t, err)
	defer d.Close()
	for text, want := range map[string]string{
		"backtest NVDA":                  `^Backtest on NVDA, shares\. \d+ trades returned .* made-up prices\. The committee is not replayed\.$`,
		"optimize SPY":                   `^Optimization on SPY, shares\. I tried \d+ configurations\.`,
		"research the strategy on Apple": `^the models are turned off`,
	} {
		_, err := control.Call[dialog.Exchange](t.Context(), home.Socket(), CallSay, dialog.Input{Text: text, Wait: true}, nil)
		require.NoError(t, err)
		jobs := d.Jobs.List()
		require.Regexp(t, want, jobs[len(jobs)-1].Result)
	}
}
