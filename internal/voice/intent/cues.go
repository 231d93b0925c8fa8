package intent

// cue is something about the wording that fills no slot, but bears on what the slots mean.
type cue uint32

const (
	tradingNoun    cue = 1 << iota // a word such as "shares" or "position"
	article                        // the count was "a" or "an"
	openSize                       // "some", "the"
	needsSize                      // "trim", or "shares of" with nothing before it
	wholeOf                        // "all", "the rest", "orders"
	several                        // "positions"
	owned                          // "my"
	casual                         // a verb of everyday talk: "grab", "dump"
	request                        // "can you"
	hedged                         // "would you", which may ask for an opinion
	toClose                        // "to close"
	forDebit                       // "for a debit"
	ceiling                        // "or lower", "up to"
	floor                          // "or higher", "at least"
	struck                         // a word shows that a number is a strike
	needsStruck                    // a number is a strike only if such a word does
	strikeAfterAt                  // "calls at 140", which may be a limit
	leadingStrike                  // a bare strike came before any size or name
	further                        // a roll goes "out"
	past                           // a trade that has happened
	needsPick                      // "the order" must say which
	writing                        // "write", which opens a position
	triggered                      // "at 260 stop", where the stop is the order's own
	lateDate                       // a date came after the option's name
	expiring                       // a word shows that the date is the expiry
	earlier                        // a roll goes "in"
	relative                       // the price is a step from the present one
	guessedSubject                 // the name or the count was found by its sound
)

// cueTags are the tags that only give a cue.
var cueTags = map[string]cue{
	"noun": tradingNoun, "some": openSize, "trim": needsSize, "whole": wholeOf, "several": several, "owned": owned, "casual": casual,
	"request": request, "hedged": request | hedged, "closing": toClose, "debit": forDebit, "ceiling": ceiling, "floor": floor,
	"struck": struck, "marked": needsStruck, "at": strikeAfterAt, "out": further, "past": past, "picked": needsPick,
	"by": relative, "late": lateDate, "expiring": expiring, "earlier": earlier, "triggered": triggered, "writing": writing,
}

// has reports whether the wording gave any of the cues.
func (d *draft) has(cues cue) bool { return d.cues&cues != 0 }
