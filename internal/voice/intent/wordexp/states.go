package wordexp

import (
	"cmp"
	"regexp/syntax"
	"slices"
)

// edge takes one word or slot, with the tags on either side of it.
type edge struct {
	name, next    int32
	before, after []int32
}

// state is a point between two words. Its edges are sorted by name.
type state struct {
	words, frame, slots []edge
	// guessable has the name of each of words, once.
	guessable []int32
	// ends holds the tags of each way to stop here.
	ends [][]int32
}

// state is what can follow an instruction of the program, with the empty moves
// taken out. It is worked out on first use, since few are ever reached.
func (m *Machine) state(pc int32) *state {
	if known := m.states[pc].Load(); known != nil {
		return known
	}
	s := new(state)
	m.collect(s, uint32(pc), nil, nil)
	for _, edges := range [][]edge{s.words, s.frame, s.slots} {
		slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.name, b.name) })
	}
	for _, word := range s.words {
		s.guessable = append(s.guessable, word.name)
	}
	s.guessable = slices.Compact(s.guessable)
	m.states[pc].CompareAndSwap(nil, s)
	return m.states[pc].Load()
}

// collect gathers all that can be reached from an instruction without input.
func (m *Machine) collect(s *state, pc uint32, tags []int32, trail []uint32) {
	if slices.Contains(trail, pc) {
		return
	}
	trail = append(trail, pc)
	switch inst := &m.program.Inst[pc]; inst.Op {
	case syntax.InstMatch:
		s.ends = append(s.ends, tags)
	case syntax.InstAlt:
		m.collect(s, inst.Out, tags, trail)
		m.collect(s, inst.Arg, tags, trail)
	case syntax.InstNop:
		m.collect(s, inst.Out, tags, trail)
	case syntax.InstRune, syntax.InstRune1:
		for at := 0; at < len(inst.Rune); at += 2 {
			for letter := inst.Rune[at]; letter <= inst.Rune[min(at+1, len(inst.Rune)-1)]; letter++ {
				if letter >= tagRunes {
					m.collect(s, inst.Out, append(slices.Clip(tags), letter-tagRunes), trail)
				} else {
					m.addEdge(s, letter, inst.Out, tags)
				}
			}
		}
	default:
	}
}

func (m *Machine) addEdge(s *state, letter rune, pc uint32, before []int32) {
	// Tags that must follow go with the word, which leaves far fewer states.
	var after []int32
	for inst := &m.program.Inst[pc]; inst.Op == syntax.InstNop || inst.Op == syntax.InstRune1 && inst.Rune[0] >= tagRunes; inst = &m.program.Inst[pc] {
		if inst.Op == syntax.InstRune1 {
			after = append(after, inst.Rune[0]-tagRunes)
		}
		pc = inst.Out
	}
	edges := [...]*[]edge{&s.words, &s.frame, &s.slots}[(letter-wordRunes)/alphabetSize]
	*edges = append(*edges, edge{name: letter % alphabetSize, next: int32(pc), before: before, after: after})
}

// named is the run of sorted edges with a name.
func named(edges []edge, name int32) []edge {
	from, to := 0, len(edges)
	for from < to {
		if middle := (from + to) / 2; edges[middle].name < name {
			from = middle + 1
		} else {
			to = middle
		}
	}
	for to < len(edges) && edges[to].name == name {
		to++
	}
	return edges[from:to]
}
