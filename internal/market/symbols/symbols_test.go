package symbols

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachSymbolAndNameStandsOnce(t *testing.T) {
	require.GreaterOrEqual(t, len(All()), 200)
	require.Len(t, bySymbol, len(All()))
	owners := map[string]string{}
	for _, listing := range All() {
		require.Regexp(t, `^[A-Z]{1,5}(\.[A-Z])?$`, listing.Symbol)
		for _, name := range listing.Names {
			require.Empty(t, owners[strings.ToLower(name)], name)
			owners[strings.ToLower(name)] = listing.Symbol
		}
	}
}

func TestFind(t *testing.T) {
	nvidia, found := Find("NVDA")
	require.True(t, found)
	require.Equal(t, "Nvidia", nvidia.Name())
	require.True(t, IsFund("SPY"))
	require.False(t, IsFund("NVDA"))
	require.False(t, IsFund("ZZZZ"))
}
