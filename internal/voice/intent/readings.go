package intent

import (
	"cmp"
	"math"
	"slices"

	"outcry/internal/voice/intent/wordexp"
)

const (
	// readingMargin is how much dearer than the best a reading may be and still count.
	readingMargin = 45
	// outright is what a reading gains to leave no other standing.
	outright = 2 * readingMargin
	// doubtMargin is the same for how well two readings fit the sound. It grows as the best fits worse.
	doubtMargin = 15
	// incompleteCost lets a good guess at a whole command beat a question.
	incompleteCost = 85
)

// readings is the ways to read the sentence, best first. They last until it is next loaded.
func (s *sentence) readings(t turn) (drafts []draft, complete bool) {
	s.drafts = s.drafts[:0]
	s.collect(t)
	complete = !s.search.Extendable()
	if len(s.drafts) > 0 && s.drafts[0].lacks == "" {
		return s.drafts, complete
	}
	if allowed := s.doubtAllowed(); allowed > 0 {
		s.restart(allowed)
		s.collect(t)
	}
	return s.drafts, false
}

func (s *sentence) collect(t turn) {
	best := int32(math.MaxInt32 - readingMargin)
	s.search.Run(s.grammar.machine, s, int32(s.maxDoubt))
	s.search.Matches(func(match wordexp.Match) int32 {
		s.drafts = append(s.drafts, draft{turn: t, cost: match.Cost, doubt: match.Doubt})
		if d := &s.drafts[len(s.drafts)-1]; s.apply(d, match) && d.cost <= best+readingMargin {
			best = min(best, d.cost)
		} else {
			s.drafts = s.drafts[:len(s.drafts)-1]
		}
		return max(best, 0) + readingMargin
	})
	if len(s.drafts) < 2 {
		return
	}
	slices.SortStableFunc(s.drafts, func(a, b draft) int { return cmp.Compare(a.cost, b.cost) })
	first := &s.drafts[0]
	cost, doubt := first.cost, first.doubt
	s.drafts = slices.DeleteFunc(s.drafts, func(d draft) bool { return d.cost > cost+readingMargin || d.doubt > doubt+max(doubtMargin, doubt/3) })
}

func (s *sentence) fill(d *draft, match wordexp.Match) bool {
	for _, step := range match.Steps {
		if step.Slot {
			s.grammar.slots[step.Name].store(d, s.values[step.Value])
		} else if tag := &s.grammar.tags[step.Name]; tag.apply != nil {
			tag.apply(d, tag.argument)
		} else {
			d.cues |= tag.cues
		}
		if d.invalid {
			return false
		}
	}
	d.intent = s.grammar.entries[d.pattern].intent
	return true
}

func (s *sentence) apply(d *draft, match wordexp.Match) bool {
	if !s.fill(d, match) || d.intent == Confirm || !d.finish() {
		return false
	}
	if d.objection() != "" {
		return true
	}
	if d.lacks = cmp.Or(d.lacks, missing(d.intent, d.Slots)); d.lacks != "" {
		d.cost += incompleteCost
		// A guess must be borne out by a whole command, or by a size and a word such as "shares".
		return d.doubt == 0 || d.has(tradingNoun) && (d.sized() || d.has(openSize)) && d.Side != "" && d.doubt <= readingMargin
	}
	return true
}

// command makes one command of the readings, or a question if they differ in what the market cannot settle.
func command(drafts []draft, why purpose) Command {
	best := &drafts[0]
	// If the words may be a stop order, they are no sale at a limit.
	for index := range drafts {
		if reason := drafts[index].objection(); reason != "" && (index == 0 || best.doubt > 0) {
			return Command{Intent: None, Reason: reason}
		}
	}
	c := Command{Intent: best.intent, Slots: best.Slots, Guessed: best.doubt > 0 || best.rewritten || best.repeated && best.intent.trades()}
	// A ticker that was heard as an ordinary word may have been that word.
	c.Guessed = c.Guessed || best.clarity == ordinary && why == overhearing
	unclear := false
	for index := 1; index < len(drafts); index++ {
		other := &drafts[index]
		switch {
		case other.intent != best.intent && best.doubt > 0 && best.intent.trades():
			return Command{Intent: None}
		case other.intent != best.intent, other.objection() != "", other.lacks != best.lacks, other.same(best.Slots), slices.ContainsFunc(c.Readings, other.same):
			continue
		case c.Readings == nil:
			c.Readings = []Slots{best.Slots}
		}
		c.Readings = append(c.Readings, other.Slots)
		unclear = unclear || other.Symbol != best.Symbol || other.Side != best.Side || other.Right != best.Right
	}
	switch {
	case best.lacks != "":
		return c.Ask(best.lacks)
	case unclear:
		return c.Choose(c.Readings)
	}
	return c
}
