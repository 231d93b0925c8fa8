package extract

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm/llmtest"
)

func TestSmallPrintIsLeftOutAndALongDocumentIsNeverCutShort(t *testing.T) {
	server := llmtest.New(t, func(string, string) llmtest.Reply {
		return llmtest.Reply{Text: `{"broker":"Northwind","account_number":"","trades":[]}`}
	})
	smallPrint := strings.Repeat(strings.Repeat("terms and conditions ", 6)+"\n", 100)
	document, err := FromText(t.Context(), server.Client(t), "Sold 2 at 1.10\n"+smallPrint)
	require.NoError(t, err)
	require.Equal(t, "Northwind", document.Broker)
	require.Equal(t, "Document:\nSold 2 at 1.10\n", server.Chats()[0].Messages[1].Content)

	_, err = FromText(t.Context(), server.Client(t), strings.Repeat("Sold 2 at 1.10\n", 1000))
	require.ErrorIs(t, err, ErrUnreadable)
	require.Len(t, server.Chats(), 1)
}
