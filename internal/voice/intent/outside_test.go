package intent_test

import (
	"encoding/csv"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/testenv"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

func newRouter() *intent.Router { return intent.New(intent.Settings{WakeWord: "computer"}) }

// outsideRows is a table of the outside data, without its header.
func outsideRows(t testing.TB, name string, comma rune) [][]string {
	file, err := os.Open(testenv.Data(t, name))
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = comma, true, -1
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	return rows[1:]
}

// withEveryListing knows every symbol on the US exchanges, many of which are English words.
func withEveryListing(t testing.TB) *intent.Router {
	var assets []market.Asset
	for _, row := range slices.Concat(outsideRows(t, "market/symbols/nasdaq_listed.csv", ','), outsideRows(t, "market/symbols/other_listed.csv", ',')) {
		assets = append(assets, market.Asset{Symbol: row[0], Name: row[min(2, len(row)-1)]})
	}
	require.Greater(t, len(assets), 12000)
	router := newRouter()
	router.SetAssets(assets)
	return router
}

func TestNoHallucinationStagesConfirmsHaltsOrChangesMode(t *testing.T) {
	acts := []intent.Intent{
		intent.Order, intent.Close, intent.CloseAll, intent.Roll, intent.Clarify, intent.Confirm, intent.Halt, intent.AutopilotOn, intent.AutopilotOff,
		intent.CancelOrder, intent.Reprice, intent.MoveStop, intent.MoveTarget, intent.Manage, intent.RoboStart, intent.RoboStop, intent.TakeSuggestion,
	}
	for _, router := range []*intent.Router{newRouter(), withEveryListing(t)} {
		for _, row := range outsideRows(t, "speech/whisper_hallucinations.csv", ',') {
			if command := router.Route(row[0], corpus.Now); slices.Contains(acts, command.Intent) {
				t.Errorf("%s: %s", row[0], command)
			}
		}
	}
}
