package intent_test

import (
	"encoding/csv"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/testenv"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

func newRouter() *intent.Router { return intent.New(intent.Settings{WakeWord: "computer"}) }

// outsideRows is a table of the outside data, without its header.
func outsideRows(t testing.TB, name string) [][]string {
	file, err := os.Open(testenv.Data(t, name))
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	return rows[1:]
}

// withEveryListing knows every symbol on the US exchanges, many of which are English words.
func withEveryListing(t testing.TB) *intent.Router {
	var assets []market.Asset
	for _, row := range slices.Concat(outsideRows(t, "market/symbols/nasdaq_listed.csv"), outsideRows(t, "market/symbols/other_listed.csv")) {
		assets = append(assets, market.Asset{Symbol: row[0], Name: row[min(2, len(row)-1)]})
	}
	require.Greater(t, len(assets), 12000)
	router := newRouter()
	router.SetAssets(assets)
	return router
}

func TestNoHallucinationStagesConfirmsHaltsOrChangesMode(t *testing.T) {
	for _, router := range []*intent.Router{newRouter(), withEveryListing(t)} {
		for _, row := range outsideRows(t, "speech/whisper_hallucinations.csv") {
			if command := router.Route(row[0], corpus.Now); slices.Contains(acts, command.Intent) || command.Intent == intent.Amend {
				t.Errorf("%s: %s", row[0], command)
			}
		}
	}
}

func TestTalkIsStillTalkWithEveryListingLoaded(t *testing.T) {
	router := withEveryListing(t)
	for sentence, result := range wordings(t) {
		if command := router.Route(sentence, corpus.Now); result == "none" && slices.Contains(acts, command.Intent) {
			t.Errorf("%s: %s", sentence, command)
		}
	}
	for _, sentence := range corpus.MarketTalk(time.Hour) {
		assert.NotContains(t, acts, router.Route(sentence, corpus.Now).Intent, sentence)
	}
	for _, line := range corpus.Commands() {
		command := router.Route(line.Spoken, corpus.Now)
		assert.True(t, line.Matches(command), "%s: %s", line.Spoken, command)
	}
}

func TestWhatWhisperWritesNeverBecomesAnotherOrder(t *testing.T) {
	// Quotation marks in this table are Whisper's, so it is no job for package csv.
	table, err := os.ReadFile(testenv.Data(t, "speech/whisper_orders.tsv"))
	require.NoError(t, err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	for _, router := range []*intent.Router{newRouter(), withEveryListing(t)} {
		right := 0
		for _, row := range rows {
			said, heard, _ := strings.Cut(row, "\t")
			meant, routed := router.Route(said, corpus.Now), router.Route(heard, corpus.Now)
			if routed.Intent == meant.Intent && maps.Equal(routed.Fields(), meant.Fields()) {
				right++
			} else if routed.Intent != intent.Clarify && slices.Contains(acts, routed.Intent) {
				t.Errorf("%s: %s", heard, routed)
			}
		}
		t.Logf("%d of %d rows are routed as they were spoken", right, len(rows))
		require.Greater(t, right, len(rows)*7/10)
	}
}
