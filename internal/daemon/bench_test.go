package daemon

import (
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/dialog"
)

// BenchmarkTypedTurn times a turn over the control socket, its journal entry included.
func BenchmarkTypedTurn(b *testing.B) {
	home := config.HomeIn(b.TempDir(), b.TempDir())
	require.NoError(b, home.Prepare())
	d, err := Start(b.Context(), Options{Home: home, Settings: config.Defaults(), NoAudio: true, NoModels: true, Listen: "127.0.0.1:0"})
	require.NoError(b, err)
	defer d.Close()
	for text, wanted := range map[string]dialog.Outcome{
		"show my positions": dialog.Answered, "quote Apple": dialog.Answered, "show the NVDA chain": dialog.Answered,
		"buy 10 Apple": dialog.Staged, "buy some NVDA calls": dialog.Staged, "buy two NVDA 140 calls at four fifty": dialog.Staged,
	} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				exchange, err := control.Call[dialog.Exchange](b.Context(), home.Socket(), CallSay, dialog.Input{Text: text}, nil)
				require.NoError(b, err)
				require.Equal(b, wanted, exchange.Outcome, exchange.Text)
			}
		})
	}
}
