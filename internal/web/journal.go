package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"outcry/internal/dialog"
	"outcry/internal/store"
	"outcry/internal/trading/desk"
)

const (
	entriesShown = 50
	stepsShown   = 200
)

var journalKinds = []labelled{
	{"All", ""}, {"Turns", "turn"}, {"Decisions", "decision"}, {"Orders", "order"}, {"Fills", "fill"}, {"Trades", "trade"}, {"Notices", "notice"}, {"Dives", "dive"},
}

type journalPage struct {
	Kinds   []choice
	Entries []store.Entry
	// Older and Newest are addresses, where there is such a page.
	Older, Newest string
}

func (s *Server) journalPage(ctx context.Context, asked visit) (page, error) {
	if s.Journal == nil {
		return page{}, errNoJournal
	}
	if trace := asked.Get("trace"); trace != "" {
		return s.tracePage(ctx, trace)
	}
	kind := asked.Get("kind")
	before, err := strconv.ParseInt(cmp.Or(asked.Get("before"), "0"), 10, 64)
	if err != nil {
		return page{}, mistake("the journal is paged by the number of an entry")
	}
	address := func(kind string) string { return "/journal?kind=" + url.QueryEscape(kind) }
	var shown journalPage
	for _, each := range journalKinds {
		shown.Kinds = append(shown.Kinds, choice{each.Label, address(each.Value), each.Value == kind})
	}
	shown.Entries, err = s.newest(ctx, store.Query{Kind: kind, BeforeID: before, Limit: entriesShown + 1})
	if len(shown.Entries) > entriesShown {
		shown.Entries = shown.Entries[:entriesShown]
		shown.Older = address(kind) + "&before=" + strconv.FormatInt(shown.Entries[entriesShown-1].ID, 10)
	}
	if before != 0 {
		shown.Newest = address(kind)
	}
	return page{"journal", shown}, err
}

// step is one entry in the story of an order.
type step struct {
	store.Entry
	Label string
	// After is the time since the first step.
	After    time.Duration
	Turn     *turnDetail
	Decision desk.Decision
	Raw      string
}

type turnDetail struct {
	Source  dialog.Source
	Command struct {
		Text, Intent string
		Guessed      bool
	}
	Reply struct{ Text string }
}

type tracePage struct {
	Trace string
	Steps []step
	// Cut reports earlier steps that are not shown.
	Cut bool
}

var stepLabels = map[string]string{"order": "Broker", "fill": "Filled", "trade": "Closed", "notice": "Told", "reply": "Told"}

func (s *Server) tracePage(ctx context.Context, trace string) (page, error) {
	entries, err := store.Trail(ctx, s.Journal, store.Query{Trace: trace, Limit: stepsShown})
	if err == nil && len(entries) == 0 {
		err = mistake("the journal has nothing under that trace")
	}
	if err != nil {
		return page{}, err
	}
	// A turn is written once it has been answered, after what it caused.
	slices.SortStableFunc(entries, func(a, b store.Entry) int { return a.At.Compare(b.At) })
	shown := tracePage{Trace: trace, Cut: len(entries) == stepsShown}
	for _, entry := range entries {
		next := step{Entry: entry, Label: cmp.Or(stepLabels[entry.Kind], words(entry.Kind)), After: entry.At.Sub(entries[0].At)}
		var raw bytes.Buffer
		if json.Indent(&raw, rawDetail(entry), "", "  ") == nil && raw.String() != "null" {
			next.Raw = raw.String()
		}
		switch entry.Kind {
		case "turn":
			detail := detailOf[turnDetail](entry)
			if next.Turn, next.Label = &detail, "Typed"; detail.Source == dialog.Spoken {
				next.Label = "Heard"
			}
		case "decision":
			next.Decision = detailOf[desk.Decision](entry)
			next.Label = words(cmp.Or(next.Decision.Outcome, entry.Kind))
			next.Summary = dialog.Sentence(strings.TrimPrefix(entry.Summary, next.Decision.Outcome+": "))
		}
		shown.Steps = append(shown.Steps, next)
	}
	return page{"trace", shown}, nil
}

func rawDetail(entry store.Entry) json.RawMessage {
	raw, _ := entry.Detail.(json.RawMessage)
	return raw
}

// detailOf gives as much as can be read. The entry's summary stands in for the rest.
func detailOf[T any](entry store.Entry) (detail T) {
	_ = json.Unmarshal(rawDetail(entry), &detail)
	return detail
}
