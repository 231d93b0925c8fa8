package intent

import (
	"math"
	"slices"
	"sync"

	"outcry/internal/market"
	"outcry/internal/voice/intent/wordexp"
	"outcry/internal/voice/spoken"
)

const (
	noStopOrders  = "I place no stop orders. To protect a position, ask me to move its stop or target."
	noLaterOrders = "I cannot hold an order for later. Say it when you want it."
)

// unsupportedEntries is what traders ask for and Outcry does not do, each with its
// reason. They are tried in order, and only on a sentence that is no command.
var unsupportedEntries = []entry{
	{None, "A trailing stop cannot be spoken. Set trail in the strategy note, or give a fixed stop.", []pattern{
		{"put a trailing stop on Apple", `((<trade verb>|<set>|with|use) {word}*)? (trailing|trail) {word}*`},
	}},
	{None, "I hold no conditional orders. A limit, a stop or an alert may do the job.", []pattern{
		{"sell Apple if it drops below 240", `<trade verb> {word}+ ((if|when|once|unless|as soon as) {word}+|(above|below|over|under) {level}|on a (dip|pullback|bounce|break|breakout) {word}*)`},
		{"computer, if Apple hits 260, sell half", `=addressed (if|when|once|as soon as) {symbol} <trigger> then? <trade verb> {word}*`},
	}},
	{None, noLaterOrders, []pattern{
		{"sell Apple at the close", `<trade verb> {word}+ ((at|on|before|after|into) the? (open|close|bell|earnings)|after hours|pre market|premarket|tomorrow|later
			|on <weekday>|next week|in <length>|in {count} (minute[s]|hour[s])|at (noon|{level} (am|pm|a m|p m|oclock)))`},
	}},
	{None, noStopOrders, []pattern{
		{"buy ten Apple on a stop at 260", `<trade verb> {word}* ((on|as) a stop|stop (limit|order|market)|<verb> stop|stopped|stops) {word}*|<verb> (stop {word}+|{word}+ at {stop} stop)`},
	}},
	{None, "I trade single options, verticals, straddles, strangles and iron condors, and no other structure.", []pattern{
		{"buy an NVDA calendar spread", `<trade verb> {word}* (calendar[s]|diagonal[s]|butterfly|butterflies|iron fly|ratio|collar|jade lizard|risk reversal|backspread) {word}*`},
	}},
	{None, "I do not exercise options. Close the position, or ask your broker.", []pattern{
		{"exercise my NVDA calls", `exercise {word}+`},
	}},
	{None, "An order lasts for the day or until cancelled, and may fill in part.", []pattern{
		{"buy ten Apple, fill or kill", `<trade verb> {word}+ (fill or kill|all or none|immediate or cancel|fok|ioc|aon)`},
	}},
	{None, "I close or roll a spread whole. A short leg can be bought back by its strike.", []pattern{
		{"close the put side of my SPY condor", `(close|roll|sell|buy back) the (call|put|short|long) (side|leg|wing) {word}*`},
	}},
	{None, "I cannot leave something out. Name what to close, and how much.", []pattern{
		{"sell everything except Apple", `(sell|close|flatten) (everything|all) {word}* (except|but) {word}+`},
	}},
	{None, "One order at a time, please. Two legs go together only as a spread that I know by name.", []pattern{
		{"sell my Apple and buy Tesla", `<trade verb> {word}+ ((and|then) (buy|sell|close|roll|write|short) {word}+
			|and (a|{count})? ((shares of)? {symbol} (shares|calls|puts)?|{strike}? <right>))`},
	}},
	{None, "I do not sell shares short. A put or a put spread gains from a fall.", []pattern{
		{"short Tesla", `(short|short sell) {symbol} <shares>?`},
	}},
}

var unsupportedGrammar = sync.OnceValue(func() *grammar { return mustCompile(unsupportedEntries) })

var tradingWords = wordSet("shares calls puts spread condor position positions options stop")

// unsupported is why Outcry cannot do what a sentence asks, or empty if it asks for no such thing.
func (s *sentence) unsupported(t turn) (reason string) {
	aboutTrading := slices.ContainsFunc(s.traits, func(traits trait) bool { return traits&knownName != 0 }) ||
		slices.ContainsFunc(s.tokens, func(token spoken.Token) bool { return tradingWords[token.Text] })
	if !aboutTrading {
		return ""
	}
	s.load(unsupportedGrammar(), s.lexicon, s.tokens, s.purpose)
	s.search.Run(s.grammar.machine, s, 0)
	first := math.MaxInt
	s.search.Matches(func(match wordexp.Match) int32 {
		if d := (draft{turn: t}); s.fill(&d, match) && d.pattern < first && (!d.question || d.has(request)) && !d.has(hedged) {
			first, reason = d.pattern, s.grammar.entries[d.pattern].does
		}
		return match.Cost + readingMargin
	})
	return reason
}

// findWord fills a slot with any one word.
func (s *sentence) findWord(at int, _ *slotKind) { s.offer(value{}, at+1, 0, 0) }

// objection is the same for a sentence that is nearly a command, such as "sell 100 Apple
// with a stop at 240". That counts as its reading, so that repair does not look for another.
func (d *draft) objection() string {
	shareSale := d.intent == Order && d.Side == market.Sell && !d.isOption() && !d.Options && !d.Opening
	held := d.whens[heldStage]
	switch {
	case d.has(triggered), (shareSale || d.intent == Close) && (d.hasStop() || d.hasTarget()):
		return noStopOrders
	case d.intent == Close && d.has(lateDate) && !d.has(expiring) && (held.weekday != 0 && held.day == 0 || held.exact > d.today):
		return noLaterOrders
	case d.intent == Close && d.Side == market.Sell && (d.Structure == CoveredCall || d.Structure == CashSecuredPut):
		return "To end that position, ask me to buy it back. To open one, leave out the word my."
	case d.has(earlier):
		return "To roll to an earlier expiry, name the date."
	}
	return ""
}
