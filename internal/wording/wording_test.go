package wording

import (
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
)

func TestOnlyExactlyOneIsSingular(t *testing.T) {
	require.Equal(t, "0 rows", Count(0, "row"))
	require.Equal(t, "1 row", Count(1, "row"))
	require.Equal(t, "1 share", Amount(decimal.RequireFromString("1.00"), "share"))
	require.Equal(t, "1.5 shares", Amount(decimal.RequireFromString("1.5"), "share"))
}

func TestAListOfAnyLength(t *testing.T) {
	for length, want := range []string{"", "a", "a or b", "a, b or c"} {
		require.Equal(t, want, List([]string{"a", "b", "c"}[:length], "or"))
	}
}

func TestACapitalIsALetterNotAByte(t *testing.T) {
	require.Equal(t, "État de compte", Capital("état de compte"))
	require.Empty(t, Capital(""))
}

func TestAGainThatRoundsToNothingIsFlat(t *testing.T) {
	for amount, want := range map[string]string{"-0.49": "flat", "1249.50": "up $1,250", "-45": "down $45"} {
		require.Equal(t, want, Gain(decimal.RequireFromString(amount)))
	}
}

func TestATableLeavesNoPaddingAfterAnEmptyLastCell(t *testing.T) {
	require.Equal(t, "Stock  Note\nF\nNVDA   held", Table([][]string{{"Stock", "Note"}, {"F", ""}, {"NVDA", "held"}}))
	require.Empty(t, Table(nil))
}
