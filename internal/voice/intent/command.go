package intent

import "slices"

// Slot names something that a question asks for.
type Slot string

// What can be missing. Choice is which one of Command.Readings was meant.
const (
	SideSlot     Slot = "side"
	SymbolSlot   Slot = "symbol"
	RightSlot    Slot = "right"
	PriceSlot    Slot = "price"
	QuantitySlot Slot = "quantity"
	StrikeSlot   Slot = "strike"
	ExpirySlot   Slot = "expiry"
	ChoiceSlot   Slot = "choice"
)

// Command is what one turn means.
type Command struct {
	Text   string `json:"text"`
	Intent Intent `json:"intent"`
	Slots

	// Addressed is whether the wake word was present.
	Addressed bool `json:"addressed,omitzero"`
	// Guessed is whether any word was taken for another that sounds like it.
	Guessed bool `json:"guessed,omitzero"`
	// Complete is whether no further words could make this a different command.
	Complete bool `json:"-"`
	// Readings holds every way to read the words, likeliest first, when there
	// is more than one. Slots is the first. Call Settle before acting.
	Readings []Slots `json:"readings,omitzero"`

	// For Clarify: the intent so far, what it lacks, and the question to ask.
	Wanted   Intent `json:"wanted,omitzero"`
	Missing  Slot   `json:"missing,omitzero"`
	Question string `json:"question,omitzero"`
	// Reason, for None, says why Outcry does not do what was asked. It is empty for talk.
	Reason string `json:"reason,omitzero"`
}

// Settle lets the market choose among the readings: fits says whether a
// reading's strike is listed, its limit is near the quote, its position is
// held. If several fit, the result is a question. If none does, the likeliest
// stands, so that the gate can say what is wrong with it.
func (c Command) Settle(fits func(Slots) bool) Command {
	if len(c.Readings) == 0 || c.Intent == Clarify && c.Missing != ChoiceSlot {
		return c
	}
	fitting := slices.DeleteFunc(slices.Clone(c.Readings), func(reading Slots) bool { return !fits(reading) })
	if c.Intent == Clarify {
		if len(fitting) == 0 {
			return c
		}
		c.Intent, c.Wanted, c.Missing, c.Question = c.Wanted, "", "", ""
	}
	c.Readings = nil
	if len(fitting) > 1 {
		return c.Choose(fitting)
	}
	if len(fitting) == 1 && !fitting[0].same(c.Slots) {
		c.Slots, c.Guessed = fitting[0], true
	}
	return c
}

// Choose turns the command into a question between choices, such as the
// positions that match a close. Router.Answer takes the reply.
func (c Command) Choose(choices []Slots) Command {
	c.Wanted, c.Intent, c.Missing = c.Intent, Clarify, ChoiceSlot
	c.Slots, c.Readings = choices[0], choices
	c.Question = whichOf(choices)
	return c
}
