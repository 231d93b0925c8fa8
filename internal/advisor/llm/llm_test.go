package llm_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/llm/llmtest"
)

const ready = `{"ready": "yes"}`

func always(reply llmtest.Reply) llmtest.Script {
	return func(string, string) llmtest.Reply { return reply }
}

func ask(ctx context.Context, client *llm.Client, role llm.Role, prompt string) (llm.Call, error) {
	return client.Ask(ctx, llm.Request{
		Role: role, System: "Static.", Prompt: prompt, MaxTokens: 20, Schema: llm.Object(llm.Key("ready", llm.Enum("yes"))),
	}, &struct{}{})
}

func TestEveryRequestToAModelHasTheSameOptions(t *testing.T) {
	server := llmtest.New(t, always(llmtest.Reply{Text: ready}))
	client := server.Client(t)
	require.NoError(t, client.Warm(t.Context()))
	call, err := ask(t.Context(), client, llm.Fast, "Well?")
	require.NoError(t, err)
	require.Equal(t, "Static.\nReply in JSON: {\"ready\": \"yes\"}", call.System)
	require.Equal(t, []any{"fast", ready, 4}, []any{call.Model, call.Reply, call.GeneratedTokens})

	var order []string
	for _, chat := range server.Chats() {
		order = append(order, chat.Model)
		require.EqualValues(t, map[string]int{"fast": 4096, "smart": 8192}[chat.Model], chat.Options["num_ctx"])
		require.False(t, *chat.Truncate)
		require.False(t, *chat.Shift)
		require.Greater(t, chat.KeepAlive.Hours(), 1e6)
		require.Positive(t, chat.Options["num_predict"])
	}
	require.Equal(t, []string{"smart", "fast", "fast"}, order, "the largest is loaded first")
}

func TestOneModelInTwoRolesHasOneContextSize(t *testing.T) {
	server := llmtest.New(t, always(llmtest.Reply{Text: ready}))
	config := server.Config()
	config.Fast.Name = "smart:latest"
	client, err := llm.New(config)
	require.NoError(t, err)
	_, err = ask(t.Context(), client, llm.Fast, "")
	require.NoError(t, err)
	require.EqualValues(t, 8192, server.Chats()[0].Options["num_ctx"])
}

func TestBadRepliesFailClosed(t *testing.T) {
	for name, c := range map[string]struct {
		reply llmtest.Reply
		cause string
	}{
		"prose":           {llmtest.Reply{Text: "Yes, I am ready."}, "not in the form"},
		"broken JSON":     {llmtest.Reply{Text: `{"ready": "ye`}, "not in the form"},
		"trailing text":   {llmtest.Reply{Text: ready + " send it"}, "not in the form"},
		"an extra key":    {llmtest.Reply{Text: `{"ready": "yes", "size": 9999}`}, "not in the form"},
		"another word":    {llmtest.Reply{Text: `{"ready": "YES"}`}, "not in the form"},
		"a huge exponent": {llmtest.Reply{Text: `{"ready": 1e999999999}`}, "not in the form"},
		"out of tokens":   {llmtest.Reply{Text: ready, DoneReason: "length"}, "cut short at its limit of 20 tokens"},
		"an early end":    {llmtest.Reply{Text: ready, Unfinished: true}, "cut short"},
		"a flood":         {llmtest.Reply{Text: strings.Repeat("more ", 1000)}, "ignored the token limit"},
		"overflow":        {llmtest.Reply{Status: 400, Text: "the input length exceeds the context length"}, "exceeds the context length"},
	} {
		call, err := ask(t.Context(), llmtest.New(t, always(c.reply)).Client(t), llm.Smart, "")
		require.ErrorContains(t, err, c.cause, name)
		require.Equal(t, err.Error(), call.Error)
	}
}

func TestAHangEndsAtTheDeadline(t *testing.T) {
	config := llmtest.New(t, always(llmtest.Reply{Text: `{"ready"`, Hang: true})).Config()
	config.Timeout = 50 * time.Millisecond
	client, err := llm.New(config)
	require.NoError(t, err)
	_, err = ask(t.Context(), client, llm.Fast, "")
	require.EqualError(t, err, "the model gave no answer within 50ms")
}

func TestAFirstLoadOutlastsTheDeadlineAndASpokenTurn(t *testing.T) {
	var client *llm.Client
	server := llmtest.New(t, func(string, string) llmtest.Reply {
		_, done := client.Ahead(t.Context(), llm.Spoken)
		defer done()
		<-time.After(1100 * time.Millisecond)
		return llmtest.Reply{Text: ready}
	})
	client, err := llm.New(llm.Config{URL: server.URL, Smart: server.Config().Smart, Timeout: time.Second})
	require.NoError(t, err)
	require.NoError(t, client.Warm(t.Context()))
	require.Len(t, server.Chats(), 1)
}

func TestWarmingCatchesAModelThatIgnoresSchemas(t *testing.T) {
	err := llmtest.New(t, always(llmtest.Reply{Text: "The sea is wide."})).Client(t).Warm(t.Context())
	require.ErrorIs(t, err, llm.ErrBadReply)
	require.ErrorContains(t, err, "the smart model smart failed its check")
}

func TestCloudModelsAreRefused(t *testing.T) {
	server := llmtest.New(t, always(llmtest.Reply{Text: ready}))
	for _, name := range []string{"gpt-oss:120b-cloud", "glm:cloud", "glm:CLOUD"} {
		config := server.Config()
		config.Smart.Name = name
		_, err := llm.New(config)
		require.ErrorContains(t, err, "hosted in the cloud")
	}
	config := server.Config()
	config.URL = "https://Ollama.com"
	_, err := llm.New(config)
	require.ErrorContains(t, err, "hosted in the cloud")

	client := server.Client(t)
	server.Install(api.ListModelResponse{Name: "fast:latest", RemoteHost: "https://models.invalid"})
	server.Install(api.ListModelResponse{Name: "embed:latest", RemoteHost: "https://models.invalid"})
	_, err = ask(t.Context(), client, llm.Fast, "my positions")
	require.ErrorContains(t, err, "hosted in the cloud")
	require.Empty(t, server.Chats())
	_, err = client.Embed(t.Context(), []string{"my notes"})
	require.ErrorContains(t, err, "hosted in the cloud")
}

func TestRedirectsAndDeadServers(t *testing.T) {
	elsewhere := llmtest.New(t, always(llmtest.Reply{Text: ready}))
	front := httptest.NewServer(http.RedirectHandler(elsewhere.URL+"/api/tags", http.StatusTemporaryRedirect))
	config := elsewhere.Config()
	config.URL = front.URL
	client, err := llm.New(config)
	require.NoError(t, err)
	_, err = ask(t.Context(), client, llm.Fast, "")
	require.ErrorContains(t, err, "redirects are refused")
	front.Close()
	client, err = llm.New(config)
	require.NoError(t, err)
	_, err = ask(t.Context(), client, llm.Fast, "")
	require.ErrorIs(t, err, llm.ErrUnavailable)
}

func TestASpokenTurnOvertakesBackgroundWork(t *testing.T) {
	var attempts atomic.Int32
	began := make(chan struct{})
	server := llmtest.New(t, func(_, prompt string) llmtest.Reply {
		if prompt == "background" && attempts.Add(1) == 1 {
			close(began)
			return llmtest.Reply{Hang: true}
		}
		return llmtest.Reply{Text: ready}
	})
	client := server.Client(t)
	finished := make(chan error)
	go func() {
		_, err := ask(t.Context(), client, llm.Fast, "background")
		finished <- err
	}()
	<-began
	ctx, done := client.Ahead(t.Context(), llm.Spoken)
	for range 2 {
		_, err := ask(ctx, client, llm.Fast, "spoken")
		require.NoError(t, err)
	}
	require.EqualValues(t, 1, attempts.Load(), "background work waits for the whole turn")
	done()
	require.NoError(t, <-finished)
	require.EqualValues(t, 2, attempts.Load())
}

func TestTheVisionModelBorrowsTheSmartModelsPlace(t *testing.T) {
	server := llmtest.New(t, always(llmtest.Reply{Text: ready}))
	_, err := ask(t.Context(), server.Client(t), llm.Vision, "")
	require.NoError(t, err)
	var steps []any
	for _, chat := range server.Chats() {
		steps = append(steps, chat.Model, chat.KeepAlive.Duration > 0)
	}
	require.Equal(t, []any{"smart", false, "vision", false, "smart", true}, steps)
}

func TestKeepAnnouncesEachTroubleOnce(t *testing.T) {
	server := llmtest.New(t, always(llmtest.Reply{Text: ready}))
	held := func(smartOnCard int64) {
		server.SetLoaded(
			api.ProcessModelResponse{Name: "smart:latest", Size: 100, SizeVRAM: smartOnCard},
			api.ProcessModelResponse{Name: "fast:latest", Size: 10, SizeVRAM: 10},
			api.ProcessModelResponse{Name: "embed:latest", Size: 1, SizeVRAM: 1},
			api.ProcessModelResponse{Name: "not-ours:latest", Size: 1},
		)
	}
	held(60)
	config := server.Config()
	config.GPU = true
	client, err := llm.New(config)
	require.NoError(t, err)
	notices := make(chan string, 100)
	go client.Keep(t.Context(), time.Millisecond, func(text string) { notices <- text })
	require.Contains(t, <-notices, "smart model has spilled to the CPU, with 60% left")

	server.SetScript(always(llmtest.Reply{Text: ready, Load: 9 * time.Second}))
	_, err = ask(t.Context(), client, llm.Fast, "")
	require.NoError(t, err)
	require.Contains(t, <-notices, "fast had to be loaded again, which took 9 seconds")

	server.SetScript(always(llmtest.Reply{Text: ready}))
	server.SetLoaded()
	require.Contains(t, <-notices, "do not fit in memory together")
	require.Greater(t, len(server.Chats()), 3, "it tried to load them again first")
}
