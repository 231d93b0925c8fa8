package books_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/extract"
	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/llm/llmtest"
	"outcry/internal/books"
	"outcry/internal/books/bookstest"
	"outcry/internal/books/report"
	"outcry/internal/models/modelstest"
)

const unknownLayout = `Northwind Securities
Trade confirmation for account 77-5521
Action: Sold to Open
Symbol: KO
Type: Call
Expiration: 03/20/2026
Strike: 70
Quantity: 2
Price: 1.10
Commission: 1.30
Net amount: 218.70
Trade date: 01/13/2026
Settlement date: 01/14/2026`

var copied = extract.Trade{
	Action: "Sold to Open", Symbol: "KO", CallOrPut: "Call", Expiry: "03/20/2026", Strike: "70", Quantity: "2", Price: "1.10",
	Fees: []string{"1.30"}, NetAmount: "218.70", TradeDate: "01/13/2026",
}

func (f fixture) scripted(t *testing.T, reply any) *llmtest.Server {
	text, err := json.Marshal(reply)
	require.NoError(t, err)
	server := llmtest.New(t, func(string, string) llmtest.Reply { return llmtest.Reply{Text: string(text)} })
	f.Models = func(context.Context) (llm.Asker, error) { return server.Client(t), nil }
	return server
}

func TestADraftIsBookedOnlyOnApproval(t *testing.T) {
	f := open(t)
	misread := copied
	misread.Strike = "79" // which no cash check can catch
	server := f.scripted(t, map[string]any{"broker": "Northwind", "account_number": "77-5521", "trades": []extract.Trade{misread}})
	for range 2 {
		draft := f.take("confirm.pdf", bookstest.PDF(unknownLayout)).Draft
		require.Equal(t, []string{`Trade 1: the document does not contain "79".`}, draft.Doubts)
	}
	require.Len(t, server.Chats(), 1)
	require.Empty(t, f.view().Real.Trades)
	review, err := f.Review(t.Context(), report.Selection{}, today)
	require.NoError(t, err)
	require.Contains(t, review.String(), "Draft 1, from confirm.pdf, is waiting")

	draft, err := f.Draft(t.Context(), 0)
	require.NoError(t, err)
	pages, err := f.Pictures(t.Context(), draft)
	require.NoError(t, err)
	require.Equal(t, "image/png", http.DetectContentType(pages[0]))
	require.NoError(t, draft.Correct("quantity", "20"))
	_, err = f.Approve(t.Context(), draft)
	require.ErrorContains(t, err, "cash check failed")
	require.ErrorContains(t, draft.Correct("2.strike", "70"), "no field")

	require.NoError(t, draft.Correct("quantity", "2"))
	require.NoError(t, draft.Correct("1.strike", "70"))
	_, err = f.Approve(t.Context(), draft)
	require.NoError(t, err)
	require.Contains(t, f.cells(), "Northwind 5521 | Call | KO | KO260320C00070000 | STO")
	_, err = f.Draft(t.Context(), 0)
	require.ErrorContains(t, err, "no draft")
	require.Equal(t, 1, f.take("confirm.pdf", bookstest.PDF(unknownLayout)).Duplicates)
}

func TestAScanGoesToTheVisionModel(t *testing.T) {
	f := open(t)
	server := f.scripted(t, extract.Document{Broker: "Schwab", Trades: []extract.Trade{copied}, Calls: []extract.Quote{}})
	draft := f.take("scan.pdf", bookstest.PDF("")).Draft
	require.Equal(t, []string{"Sold to open 2 KO March 20, 2026 70 calls for $1.10 at Schwab on January 13, 2026, net $218.70."}, draft.Readings)
	chats := server.Chats()
	asked := chats[slices.IndexFunc(chats, func(chat api.ChatRequest) bool { return chat.Model == "vision" })]
	require.Equal(t, "\x89PNG", string(asked.Messages[len(asked.Messages)-1].Images[0][:4]))
	require.NoError(t, f.Discard(t.Context(), draft))
	require.Empty(t, f.view().Real.Trades)
}

func TestAReplyOutOfShapeMakesNoDraft(t *testing.T) {
	f := open(t)
	f.scripted(t, map[string]any{"approved": true})
	_, err := f.Import(t.Context(), f.file("confirm.pdf", bookstest.PDF(unknownLayout)), books.ImportOptions{})
	require.ErrorIs(t, err, extract.ErrUnreadable)
}

func TestARealModelsCopyWaitsAsADraft(t *testing.T) {
	client, err := llm.New(modelstest.Server(t).Config())
	require.NoError(t, err)
	f := open(t)
	f.Models = func(context.Context) (llm.Asker, error) { return client, nil }
	draft := f.take("confirm.pdf", bookstest.PDF(unknownLayout)).Draft
	t.Log(draft, draft.Document)
	require.Equal(t, "KO", draft.Document.Trades[0].Symbol)
	require.Empty(t, f.view().Real.Trades)
}
