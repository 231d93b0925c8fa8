package wordexp

import "slices"

// Span is a stretch of the input, from a known start, that can stand for a word or fill a slot.
type Span struct {
	End int32
	// Cost ranks the matches. Doubt is the part of it that is a guess.
	Cost, Doubt int32
	// Value is the input's own key to what fills a slot.
	Value int32
}

// Input is a sentence, offered by position.
type Input interface {
	// Words has, for each position, the index of its word in the machine, or -1.
	Words() []int32
	// Fill is the spans that can fill a slot. A slot that may not follow a skipped word has none then.
	Fill(at int, slot int32, afterSkip bool) []Span
	// Guessable reports whether the word at a position may be taken for another.
	Guessable(at int) bool
	// Near is the spans that could be a mishearing of a word.
	Near(at int, word int32) []Span
	// Skip is the doubt of ignoring the word at a position, or zero if it cannot be ignored.
	Skip(at int) int32
}

// node is a state reached at a position, with the least cost of getting there.
type node struct {
	state, cost, doubt int32
	// arcs heads the list of ways here, cheapest first; -1 ends it.
	arcs    int32
	skipped bool
}

type arc struct {
	edge       *edge
	span       Span
	from, next int32
	slot       bool
}

// beam is how much more doubtful than the best at its position a path may be and still go on.
const beam = 100

// Search is the working memory of one match at a time. Its zero value is ready.
type Search struct {
	machine  *Machine
	maxDoubt int32
	nodes    []node
	arcs     []arc
	// reached lists the nodes at each position.
	reached [][]int32
	walk    walk
}

// Run follows every path through the input whose doubt stays within a limit.
func (s *Search) Run(machine *Machine, input Input, maxDoubt int32) {
	words := input.Words()
	s.machine, s.maxDoubt = machine, maxDoubt
	s.nodes, s.arcs = append(s.nodes[:0], node{state: int32(machine.program.Start), arcs: -1}), s.arcs[:0]
	s.reached = slices.Grow(s.reached[:0], len(words)+1)[:len(words)+1]
	for at := range s.reached {
		s.reached[at] = s.reached[at][:0]
	}
	s.reached[0] = append(s.reached[0], 0)
	for at, word := range words {
		least := maxDoubt
		for _, from := range s.reached[at] {
			least = min(least, s.nodes[from].doubt)
		}
		for _, from := range s.reached[at] {
			if s.nodes[from].doubt > least+beam {
				continue
			}
			s.follow(input, at, word, from)
			if s.nodes[from].doubt < maxDoubt && !s.nodes[from].skipped {
				s.guess(input, at, from)
			}
		}
	}
}

func (s *Search) follow(input Input, at int, word, from int32) {
	here, skipped := s.machine.state(s.nodes[from].state), s.nodes[from].skipped
	if word >= 0 {
		s.takeAll(from, named(here.words, word), Span{End: int32(at + 1)})
		if !skipped {
			s.takeAll(from, named(here.frame, word), Span{End: int32(at + 1)})
		}
	}
	for index := range here.slots {
		slot := &here.slots[index]
		for _, span := range input.Fill(at, slot.name, skipped) {
			s.take(arc{edge: slot, span: span, from: from, slot: true}, slot.next)
		}
	}
}

func (s *Search) guess(input Input, at int, from int32) {
	stateIndex := s.nodes[from].state
	here := s.machine.state(stateIndex)
	if input.Guessable(at) {
		for _, word := range here.guessable {
			for _, span := range input.Near(at, word) {
				s.takeAll(from, named(here.words, word), span)
			}
		}
	}
	// A word before the command or after it may be what makes it no command, and
	// so may one that follows a guess.
	if doubt := input.Skip(at); doubt > 0 && stateIndex != s.nodes[0].state && s.nodes[from].doubt < doubt/4 && at+2 < len(s.reached) {
		s.take(arc{span: Span{End: int32(at + 1), Cost: doubt, Doubt: doubt}, from: from}, stateIndex)
	}
}

func (s *Search) takeAll(from int32, edges []edge, span Span) {
	for index := range edges {
		s.take(arc{edge: &edges[index], span: span, from: from}, edges[index].next)
	}
}

func (s *Search) take(way arc, state int32) {
	cost, doubt := s.nodes[way.from].cost+way.span.Cost, s.nodes[way.from].doubt+way.span.Doubt
	if doubt > s.maxDoubt {
		return
	}
	index, skipped := int32(len(s.arcs)), way.edge == nil
	way.next = -1
	s.arcs = append(s.arcs, way)
	for _, known := range s.reached[way.span.End] {
		to := &s.nodes[known]
		if to.state != state || to.skipped != skipped {
			continue
		}
		link := &to.arcs
		if cost >= to.cost {
			link = &s.arcs[to.arcs].next
		}
		s.arcs[index].next, *link = *link, index
		to.cost, to.doubt = min(to.cost, cost), min(to.doubt, doubt)
		return
	}
	s.reached[way.span.End] = append(s.reached[way.span.End], int32(len(s.nodes)))
	s.nodes = append(s.nodes, node{state: state, cost: cost, doubt: doubt, arcs: index, skipped: skipped})
}

// Extendable reports whether more words, besides a closing, could go on some path.
func (s *Search) Extendable() bool {
	return slices.ContainsFunc(s.reached[len(s.reached)-1], func(at int32) bool {
		here := s.machine.state(s.nodes[at].state)
		return len(here.words)+len(here.slots) > 0
	})
}

// Reached reports whether some path got to a position.
func (s *Search) Reached(at int) bool { return len(s.reached[at]) > 0 }

// Awaits reports whether some path could fill a slot from a position.
func (s *Search) Awaits(at int, wanted func(slot int32) bool) bool {
	return slices.ContainsFunc(s.reached[at], func(index int32) bool {
		return slices.ContainsFunc(s.machine.state(s.nodes[index].state).slots, func(e edge) bool { return wanted(e.name) })
	})
}
