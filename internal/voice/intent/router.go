package intent

import (
	"sync"
	"sync/atomic"
	"time"

	"outcry/internal/market"
)

// No command is longer than this, so longer text is refused unread.
const (
	longestText  = 1000 // bytes
	mostTokens   = 48
	confirmWords = "send it"
)

// Router is safe for use by many goroutines.
type Router struct {
	settings Settings
	wake     wakeWord
	lexicon  atomic.Pointer[lexicon]
}

var sentences = sync.Pool{New: func() any { return new(sentence) }}

// New makes a router that knows the built-in names and the user's aliases.
func New(settings Settings) *Router {
	r := &Router{settings: settings, wake: newWakeWord(settings.WakeWord)}
	r.SetAssets(nil)
	commandGrammar()
	unsupportedGrammar()
	return r
}

// SetAssets adds the broker's symbols and names, in place of any set before.
func (r *Router) SetAssets(assets []market.Asset) {
	r.lexicon.Store(newLexicon(r.settings.Aliases, assets))
}

// Route is the command that the text means. Dates count from now.
func (r *Router) Route(text string, now time.Time) Command { return r.route(text, now, false) }

// RouteAddressed is Route for a turn that was typed or spoken with push-to-talk.
func (r *Router) RouteAddressed(text string, now time.Time) Command { return r.route(text, now, true) }

func (r *Router) route(text string, now time.Time, addressed bool) Command {
	heard := r.listen(text, now)
	heard.addressed = heard.addressed || addressed
	why := overhearing
	if addressed {
		why = obeying
	}
	c := r.match(heard, why)
	// "I bought a new computer" is not addressed, and neither is "sell my Dell computer".
	if heard.wakeInDoubt && (c.Intent == None && (c.Reason == "" || heard.wakeLast) || c.Intent == Clarify || c.Intent.trades() && heard.wakeLast) {
		heard.tokens, heard.addressed, heard.wakeGuessed = heard.whole, addressed, false
		c = r.match(heard, why)
	}
	c.Text, c.Addressed, c.Guessed = text, heard.addressed, c.Guessed || heard.wakeGuessed && c.Intent != None
	return c
}

func (r *Router) match(heard utterance, why purpose) Command {
	switch {
	case len(heard.tokens) == 0 && heard.addressed && len(heard.whole) > 0 && !heard.please:
		return Command{Intent: Wake}
	case len(heard.tokens) == 0:
		return Command{Intent: None}
	case heard.confirms():
		return Command{Intent: Confirm}
	}
	tokens := once(heard.tokens)
	heard.repeated = len(tokens) < len(heard.tokens)
	s := sentences.Get().(*sentence)
	defer sentences.Put(s)
	s.load(commandGrammar(), r.lexicon.Load(), tokens, why)
	drafts, complete := s.readings(heard.turn)
	if len(drafts) == 0 {
		return Command{Intent: None, Reason: s.unsupported(heard.turn)}
	}
	c := command(drafts, why)
	c.Complete = complete && c.Intent != Clarify
	return c
}
