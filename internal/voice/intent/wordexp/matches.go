package wordexp

import (
	"cmp"
	"math"
	"slices"
)

// Step is a tag passed or a slot filled.
type Step struct {
	// Name indexes the machine's Slots if Slot is set, and else its Tags.
	Name  int32
	Slot  bool
	Value int32
}

// Match is one path from the start of the input to its end.
type Match struct {
	// Steps are in the order of the sentence, and last until the visit returns.
	Steps       []Step
	Cost, Doubt int32
}

const (
	// mostMatches bounds the work on a sentence that can be read in very many ways.
	mostMatches = 200
	// band is the range of costs that one walk visits.
	band = 50
)

type walk struct {
	visit func(Match) int32
	// One walk visits the costs from floor to ceiling, and notes the least that it left for later.
	bound, floor, ceiling, later int32
	left                         int
	end                          []int32
	trail                        []*arc
	ordered                      []Step
}

// Matches visits the paths that Run found, in bands of rising cost.
// Each visit returns the highest cost that is still of interest.
func (s *Search) Matches(visit func(Match) int32) {
	w := &s.walk
	w.visit, w.bound, w.left = visit, math.MaxInt32, mostMatches
	last := s.reached[len(s.reached)-1]
	slices.SortStableFunc(last, func(a, b int32) int { return cmp.Compare(s.nodes[a].cost, s.nodes[b].cost) })
	for w.later = 0; w.later <= w.bound && w.later < math.MaxInt32 && w.left > 0; {
		w.floor, w.ceiling, w.later = w.later, w.later+band, math.MaxInt32
		for _, at := range last {
			for _, w.end = range s.machine.state(s.nodes[at].state).ends {
				s.back(at, 0, 0)
			}
		}
	}
	w.visit = nil
}

// back walks from a node toward the start, with the cost of the way already behind it.
func (s *Search) back(at, cost, doubt int32) {
	w, here := &s.walk, &s.nodes[at]
	if w.left == 0 || cost+here.cost > w.bound || doubt+here.doubt > s.maxDoubt {
		return
	}
	if cost+here.cost > w.ceiling {
		w.later = min(w.later, cost+here.cost)
		return
	}
	if at == 0 && cost >= w.floor {
		w.left--
		w.bound = w.visit(Match{Steps: w.steps(), Cost: cost, Doubt: doubt})
		return
	}
	for index := here.arcs; index >= 0; index = s.arcs[index].next {
		way := &s.arcs[index]
		w.trail = append(w.trail, way)
		s.back(way.from, cost+way.span.Cost, doubt+way.span.Doubt)
		w.trail = w.trail[:len(w.trail)-1]
	}
}

func (w *walk) steps() []Step {
	w.ordered = w.ordered[:0]
	for _, way := range slices.Backward(w.trail) {
		if way.edge == nil {
			continue
		}
		w.addTags(way.edge.before)
		if way.slot {
			w.ordered = append(w.ordered, Step{Name: way.edge.name, Slot: true, Value: way.span.Value})
		}
		w.addTags(way.edge.after)
	}
	w.addTags(w.end)
	return w.ordered
}

func (w *walk) addTags(tags []int32) {
	for _, tag := range tags {
		w.ordered = append(w.ordered, Step{Name: tag})
	}
}
