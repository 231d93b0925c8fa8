package recall

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/advisor/vet"
)

type shelf map[string][]float32

func (s shelf) Vectors(context.Context, []string) (map[string][]float32, error) { return s, nil }

func (s shelf) KeepVectors(_ context.Context, vectors map[string][]float32) error {
	maps.Copy(s, vectors)
	return nil
}

type counting struct {
	*llm.Client
	texts int
}

func (c *counting) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	c.texts += len(texts)
	return c.Client.Embed(ctx, texts)
}

func write(t testing.TB, folder string, files map[string]string) string {
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func texts(passages []Passage) (found []string) {
	for _, passage := range passages {
		found = append(found, passage.Source+": "+passage.Text)
	}
	return found
}

func TestADiveReadsOnlyWhatNamesTheCompany(t *testing.T) {
	vault := write(t, t.TempDir(), map[string]string{
		"daily/monday.md": "\ufeff---\r\ntags: [NVDA]\r\n---\r\n- Nvidia launches a chip in March\r\n- AMD lost a customer\r\n",
		"nvda.md":         "Margins are at a record.",
		"chips.md":        "## NVDA\nExport rules may tighten.\n\n## Intel\nThe new plant is late.",
		"strategy.md":     "---\nsymbols: {NVDA: {}}\n---\n",
		"earnings.md":     "- NVDA 2027-02-24",
		".trash/old.md":   "Nvidia is doomed.",
		"theses/NVDA.md":  "---\nedge: Nvidia has the software.\n---\n",
		"other.md":        "The fund NVDAX is unrelated. I missed my target.",
	})
	link := filepath.Join(t.TempDir(), "notes")
	require.NoError(t, os.Symlink(vault, link))
	index := New(link, llmtest.New(t, nil).Client(t), shelf{})
	found, warnings := index.Search(t.Context(), Query{Text: "catalysts", Keep: About("NVDA"), Limit: 9})
	require.Empty(t, warnings)
	require.ElementsMatch(t, []string{
		"daily/monday.md: Nvidia launches a chip in March", "nvda.md: Margins are at a record.", "chips.md: Export rules may tighten.",
	}, texts(found))
	found, _ = index.Search(t.Context(), Query{Text: "catalysts", Keep: About("TGT"), Limit: 9})
	require.Empty(t, found)
	found, _ = index.Search(t.Context(), Query{Text: "who has the software", Limit: 1})
	require.Equal(t, []string{"theses/NVDA.md: edge: Nvidia has the software."}, texts(found))
}

func TestSavesAreSeenAndEachTextIsEmbeddedOnce(t *testing.T) {
	folder := write(t, t.TempDir(), map[string]string{"a.md": "Oil is cheap.\n\nGold is dear.", "b.md": "Banks are dull."})
	model, kept := &counting{Client: llmtest.New(t, nil).Client(t)}, shelf{}
	require.NoError(t, New(folder, model, kept).Prepare(t.Context()))
	require.Equal(t, 3, model.texts)

	index := New(folder, model, kept)
	require.NoError(t, index.Prepare(t.Context()))
	write(t, folder, map[string]string{"a.md": "Oil is now scarce.\n\nGold is dear."})
	require.NoError(t, os.Remove(filepath.Join(folder, "b.md")))
	found, _ := index.Search(t.Context(), Query{Text: "oil", Limit: 9})
	require.Equal(t, []string{"a.md: Oil is now scarce.", "a.md: Gold is dear."}, texts(found))
	require.Equal(t, 5, model.texts, "the changed passage and the question")
	require.Len(t, index.vectors, 2)
}

func TestTroublesAreWarnings(t *testing.T) {
	config := llmtest.New(t, nil).Config()
	config.Embed.Name = "absent"
	client, err := llm.New(config)
	require.NoError(t, err)
	folder := write(t, t.TempDir(), map[string]string{"a.md": "Tariffs hurt.\n\nIt is the weather.", "huge.md": strings.Repeat("x", 2<<20)})
	found, warnings := New(folder, client, shelf{}).Search(t.Context(), Query{Text: "what is the tariff", Limit: 9})
	require.Equal(t, []string{"a.md: Tariffs hurt."}, texts(found))
	require.Len(t, warnings, 2)
	require.Contains(t, warnings[0], "huge.md is over the limit")
	require.Contains(t, warnings[1], "by their words alone")
}

func FuzzSplit(f *testing.F) {
	f.Add("# Title\n- one\n\n" + strings.Repeat("長い文", 200))
	f.Fuzz(func(t *testing.T, body string) {
		for _, passage := range split("note.md", body) {
			require.LessOrEqual(t, len(passage.whole()), 500)
		}
		line := vet.Line(body)
		require.Equal(t, strings.ReplaceAll(line, " ", ""), strings.ReplaceAll(strings.Join(pack(line), ""), " ", ""), "nothing is lost")
	})
}
