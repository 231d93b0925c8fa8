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

type stateBuilder struct {
	program *syntax.Prog
	index   map[uint32]int32
	entries []uint32
}

// buildStates removes the program's empty moves, so that matching never follows one.
func buildStates(program *syntax.Prog) []state {
	b := stateBuilder{program: program, index: map[uint32]int32{}}
	b.stateAt(uint32(program.Start))
	var states []state
	for len(states) < len(b.entries) {
		var s state
		b.collect(&s, b.entries[len(states)], nil, nil)
		for _, edges := range [][]edge{s.words, s.frame, s.slots} {
			slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.name, b.name) })
		}
		for _, word := range s.words {
			s.guessable = append(s.guessable, word.name)
		}
		s.guessable = slices.Compact(s.guessable)
		states = append(states, s)
	}
	return states
}

func (b *stateBuilder) stateAt(pc uint32) int32 {
	if _, known := b.index[pc]; !known {
		b.index[pc] = int32(len(b.entries))
		b.entries = append(b.entries, pc)
	}
	return b.index[pc]
}

// collect gathers all that can be reached from an instruction without input.
func (b *stateBuilder) collect(s *state, pc uint32, tags []int32, trail []uint32) {
	if slices.Contains(trail, pc) {
		return
	}
	trail = append(trail, pc)
	switch inst := &b.program.Inst[pc]; inst.Op {
	case syntax.InstMatch:
		s.ends = append(s.ends, tags)
	case syntax.InstAlt:
		b.collect(s, inst.Out, tags, trail)
		b.collect(s, inst.Arg, tags, trail)
	case syntax.InstNop:
		b.collect(s, inst.Out, tags, trail)
	case syntax.InstRune, syntax.InstRune1:
		for at := 0; at < len(inst.Rune); at += 2 {
			for letter := inst.Rune[at]; letter <= inst.Rune[min(at+1, len(inst.Rune)-1)]; letter++ {
				if letter >= tagRunes {
					b.collect(s, inst.Out, append(slices.Clip(tags), letter-tagRunes), trail)
				} else {
					b.addEdge(s, letter, inst.Out, tags)
				}
			}
		}
	default:
	}
}

func (b *stateBuilder) addEdge(s *state, letter rune, pc uint32, before []int32) {
	// Tags that must follow go with the word, which leaves far fewer states.
	var after []int32
	for inst := &b.program.Inst[pc]; inst.Op == syntax.InstNop || inst.Op == syntax.InstRune1 && inst.Rune[0] >= tagRunes; inst = &b.program.Inst[pc] {
		if inst.Op == syntax.InstRune1 {
			after = append(after, inst.Rune[0]-tagRunes)
		}
		pc = inst.Out
	}
	edges := [...]*[]edge{&s.words, &s.frame, &s.slots}[(letter-wordRunes)/alphabetSize]
	*edges = append(*edges, edge{name: letter % alphabetSize, next: b.stateAt(pc), before: before, after: after})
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
