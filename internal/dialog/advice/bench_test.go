package advice_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/committee/committeetest"
	"outcry/internal/dive"
)

// The models answer at once here, so that what is timed is Outcry's own share.
func BenchmarkAdvice(b *testing.B) {
	for _, size := range []int{10, 2000} {
		notes := map[string]string{}
		for i := range size {
			name := []string{"Nvidia", "Apple", "Ford", "Exxon", "Tesla"}[i%5]
			notes[fmt.Sprintf("%d/%d.md", i%20, i)] = strings.Repeat(fmt.Sprintf("%s had its day %d, with margins and guidance much as the street had hoped.\n\n", name, i), 5)
		}
		h := scripted(b, committeetest.Bullish().Script, notes)
		index, err := h.Advisor.Notes()
		require.NoError(b, err)
		require.NoError(b, index.Prepare(b.Context()))
		b.Run(fmt.Sprintf("dive-%d-notes", size), func(b *testing.B) {
			for b.Loop() {
				result, err := h.Advisor.Dive(b.Context(), dive.Question{Symbol: "NVDA", Afresh: true}, func(string) {})
				require.NoError(b, err)
				require.Equal(b, 7, result.Calls)
			}
		})
	}
	h := scripted(b, hanging, nil)
	b.Run("verdict", func(b *testing.B) {
		for b.Loop() {
			require.Contains(b, h.say("what's the verdict on Nvidia").Text, "VERDICT")
		}
	})
}
