package web

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"outcry/internal/books"
	"outcry/internal/dialog"
	"outcry/internal/voice/intent"
)

const draftsShown = 5

// draftForm is a draft's fields, to check against the pictures of its source.
type draftForm struct {
	*books.Draft
	Groups   []fieldGroup
	Pictures int
	Problem  error
}

type fieldGroup struct {
	Title  string
	Fields []field
}

// field is named as Draft.Correct takes it.
type field struct{ Name, Label, Value string }

var (
	tradeFields = []string{"action", "open_or_close", "symbol", "call_or_put", "expiry", "strike", "quantity", "price", "fees", "net_amount", "trade_date", "settle_date"}
	callFields  = []string{"expiry", "strike", "bid", "ask"}
)

func fieldsOf(draft *books.Draft) []fieldGroup {
	document := draft.Document
	group := func(title string, at int, names []string) fieldGroup {
		values, made := document.Fields(at), fieldGroup{Title: title}
		for _, name := range names {
			next := field{Name: fmt.Sprintf("%d.%s", at+1, name), Label: words(name)}
			if name == "fees" {
				next.Value = strings.Join(document.Trades[at].Fees, " + ")
			} else {
				next.Value = *values[name]
			}
			made.Fields = append(made.Fields, next)
		}
		return made
	}
	if len(document.Trades) == 0 {
		groups := []fieldGroup{group("Chain", 0, []string{"chain_symbol", "stock_price"})}
		for at := range document.Calls {
			groups = append(groups, group(fmt.Sprint("Call ", at+1), at, callFields))
		}
		return groups
	}
	groups := []fieldGroup{group("Account", 0, []string{"broker", "account_number"})}
	for at := range document.Trades {
		groups = append(groups, group(fmt.Sprint("Trade ", at+1), at, tradeFields))
	}
	return groups
}

func (s *Server) formFor(draft *books.Draft) draftForm {
	pictures := s.sources.pictures.Peek(draft.ID)
	return draftForm{Draft: draft, Groups: fieldsOf(draft), Pictures: len(pictures.Value), Problem: pictures.Err}
}

func (s *Server) draftAt(r *http.Request) (*books.Draft, error) {
	if s.Books == nil {
		return nil, errNoBooks
	}
	// Zero would mean whichever draft is waiting.
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil || id <= 0 {
		return nil, mistake("there is no such draft")
	}
	draft, err := s.Books.Draft(r.Context(), id)
	if err != nil {
		return nil, mistake(err.Error())
	}
	return draft, nil
}

func (s *Server) draftPicture(w http.ResponseWriter, r *http.Request) error {
	draft, err := s.draftAt(r)
	if err != nil {
		return err
	}
	pictures, err := s.sources.pictures.Get(draft.ID)
	if err != nil {
		return err
	}
	at, err := strconv.Atoi(r.PathValue("page"))
	if err != nil || at < 0 || at >= len(pictures) {
		return mistake("the draft has no such page")
	}
	// The file came from outside, and must never be taken for a page.
	kind := http.DetectContentType(pictures[at])
	if !strings.HasPrefix(kind, "image/") {
		return mistake("the draft's source is no picture")
	}
	w.Header().Set("Content-Type", kind)
	_, err = w.Write(pictures[at])
	return err
}

// approveDraft books the draft as the form has it, corrections included.
func (s *Server) approveDraft(r *http.Request) error {
	draft, err := s.draftAt(r)
	if err != nil {
		return err
	}
	if r.PostForm.Has("discard") {
		command := intent.Command{Intent: intent.DiscardDraft, Slots: intent.Slots{Draft: int(draft.ID)}}
		return s.turn(r, dialog.Input{Text: fmt.Sprint("discard draft ", draft.ID), Command: &command})
	}
	for _, group := range fieldsOf(draft) {
		for _, each := range group.Fields {
			if typed := r.PostFormValue(each.Name); r.PostForm.Has(each.Name) && typed != each.Value {
				if err := draft.Correct(each.Name, strings.TrimSpace(typed)); err != nil {
					return mistake(err.Error())
				}
			}
		}
	}
	outcome, err := s.Books.Approve(r.Context(), draft)
	if err != nil {
		return mistake(err.Error())
	}
	s.Dialog.Announce(r.Context(), "", dialog.Sayf("Draft %d is approved. %s", draft.ID, outcome.Sentence()))
	return nil
}
