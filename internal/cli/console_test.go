package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTurnsAreStillReadAfterAnEndlessLine(t *testing.T) {
	var turns []string
	input := strings.NewReader("status\r\n" + strings.Repeat("a", 1<<20) + " send it\nhalt trading")
	require.ErrorIs(t, eachLine(input, func(turn string) { turns = append(turns, turn) }), io.EOF)
	require.Equal(t, []string{"status", strings.Repeat("a", 64<<10), "halt trading"}, turns)
}
