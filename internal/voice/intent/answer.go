package intent

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"outcry/internal/market"
	"outcry/internal/voice/spoken"
)

// answerPatterns is what may be said to each question.
var answerPatterns = map[Slot]string{
	SideSlot:     `(buy =buy|sell =sell|(a|for a)? (debit =buy|credit =sell)) (it|them)?`,
	SymbolSlot:   `(<of>|ticker|symbol)? <my>? =noun {symbol} (stock|position|<shares>|<right>)?`,
	RightSlot:    `(the|a)? (<right> spread?|<shares>)`,
	PriceSlot:    `(at|to)? ({limit}|<going rate>|{stop percent} percent|(break even|breakeven) =breakeven)`,
	QuantitySlot: `({count}|a couple =two) (share[s]|contract[s]|of them)?|<portion> (of (it|them))?|(everything|them all|the lot|the whole (thing|position)) =whole|<money> worth?|some =some`,
	StrikeSlot:   `the? =some <strike>`,
	ExpirySlot:   `the? <when>`,
	ChoiceSlot: `the? ((first|former) =place:1|second =place:2|third =place:3|fourth =place:4|(last|latter) =place:99) one?
		|the? (strike =has:strike|(price|limit) =has:limit|(date|expiry|day) =has:expiry|(dollars|amount) =has:dollars|(quantity|contracts) =has:quantity)
		|<my>? =some =noun (<verb>|{symbol}|<expiry>|<strike>|<shares>|<option>|{count} (shares|contracts)|<money> worth
			|(at|a? limit (of|at)? =has:limit)? {limit}|a? stop at? {stop}|a? target at? {target})+ one[s]?`,
}

var answerGrammars = sync.OnceValue(func() map[Slot]*grammar {
	grammars := map[Slot]*grammar{}
	for slot, expression := range answerPatterns {
		grammars[slot] = mustCompile([]entry{{intent: Amend, patterns: []pattern{{expression: `(i (said|meant|mean)|make it|its)? (` + expression + `)`}}}})
	}
	return grammars
})

// Answer completes a Clarify command with the user's reply. The result may be
// a further question. It reports false when the text is no answer.
func (r *Router) Answer(asked Command, text string, now time.Time) (Command, bool) {
	heard := r.listen(text, now)
	g := answerGrammars()[asked.Missing]
	if g == nil || len(heard.tokens) == 0 {
		return asked, false
	}
	s := sentences.Get().(*sentence)
	defer sentences.Put(s)
	s.load(g, r.lexicon.Load(), heard.tokens, answering)
	replies, _ := s.readings(heard.turn)
	replies = slices.DeleteFunc(replies, func(reply draft) bool {
		// A close with no size takes everything, which "some" does not mean.
		return reply.lacks != "" || asked.Missing == QuantitySlot && asked.Wanted == Close && reply.has(openSize)
	})
	// A command that is one as it stands, such as "cancel", is never a misheard answer.
	if len(replies) == 0 || replies[0].doubt > 0 && r.Route(text, now).isExact() {
		return asked, false
	}

	c := Command{Text: text, Intent: asked.Wanted, Addressed: asked.Addressed, Guessed: asked.Guessed || replies[0].doubt > 0 || replies[0].rewritten}
	readings := asked.Readings
	if readings == nil {
		readings = []Slots{asked.Slots}
	}
	if asked.Missing == ChoiceSlot {
		readings = chosen(readings, replies)
	} else {
		readings = completed(asked, readings, replies)
	}
	if len(readings) == 0 {
		return asked, false
	}
	c.Slots = readings[0]
	if len(readings) > 1 {
		c.Readings = readings
	}
	if slot := missing(c.Intent, c.Slots); slot != "" {
		return c.Ask(slot), true
	}
	if len(readings) > 1 && (asked.Missing == ChoiceSlot || readings[0].Symbol != readings[1].Symbol) {
		return c.Choose(readings), true
	}
	return c, true
}

func (c Command) isExact() bool { return c.Intent != None && !c.Guessed }

func completed(asked Command, readings []Slots, replies []draft) []Slots {
	var results []Slots
	for _, reply := range replies {
		change := reply.Slots
		if asked.Wanted == MoveStop {
			change.Stop, change.Limit = change.Limit, 0
		}
		for _, reading := range readings {
			if change.Shares && asked.Missing == RightSlot {
				reading.Series, reading.Structure = Series{}, ""
			}
			if result := reading.Amend(change); !slices.ContainsFunc(results, result.same) {
				results = append(results, result)
			}
		}
	}
	return results
}

// chosen is the choices that some reading of the reply describes.
func chosen(choices []Slots, replies []draft) []Slots {
	if place := replies[0].place; place > 0 {
		if place == lastPlace {
			place = len(choices)
		}
		return choices[min(place-1, len(choices)):min(place, len(choices))]
	}
	// A reply is taken as written, so that "250" can pick 250 over 2.50.
	return slices.DeleteFunc(slices.Clone(choices), func(choice Slots) bool {
		return !slices.ContainsFunc(replies, func(reply draft) bool { return !reply.rewritten && reply.describes(choice) })
	})
}

const lastPlace = 99

func (d *draft) describes(choice Slots) bool {
	reply := d.Slots
	numbers := append([]market.Price{0, choice.Strike, choice.Limit, choice.Stop, choice.Target, choice.Level, choice.Dollars, choice.RollTo.Strike}, choice.Strikes...)
	if d.prices[0].Form != spoken.Money {
		numbers = append(numbers, market.PriceFromDecimal(choice.Quantity))
	}
	expiry := cmp.Or(choice.Expiry, choice.ExpiryFrom)
	return !slices.Contains([]bool{
		reply.Quantity.IsZero() || reply.Quantity.Equal(choice.Quantity),
		d.field == "" || choice.Fields()[d.field] != "",
		reply.Dollars == 0 || reply.Dollars == choice.Dollars,
		reply.Stop == 0 || reply.Stop == choice.Stop,
		reply.Target == 0 || reply.Target == choice.Target,
		reply.Side == "" || reply.Side == choice.Side,
		reply.Symbol == "" || reply.Symbol == choice.Symbol,
		reply.Right == "" || reply.Right == choice.Right,
		reply.Structure == "" || reply.Structure == choice.Structure,
		!reply.Shares || !choice.isOption() && choice.Dollars == 0,
		reply.Expiry == 0 || reply.Expiry == choice.Expiry,
		reply.ExpiryFrom == 0 || reply.ExpiryFrom <= expiry && expiry <= reply.ExpiryTo,
		reply.Strike == 0 || reply.Strike == choice.Strike || reply.Strike == choice.RollTo.Strike || slices.Contains(choice.Strikes, reply.Strike),
		reply.Strikes == nil || slices.Equal(reply.Strikes, choice.Strikes),
		slices.Contains(numbers, reply.Limit),
	}, false)
}
