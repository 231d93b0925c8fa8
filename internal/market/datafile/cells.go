package datafile

import (
	"iter"
	"strings"
)

// packedCells holds a column's cells end to end. A string for each would take
// more room than its text, and keep the unwanted cells of its row alive.
type packedCells struct {
	text strings.Builder
	ends []uint32
}

func (p *packedCells) add(cell string) {
	p.text.WriteString(cell)
	p.ends = append(p.ends, uint32(p.text.Len()))
}

func (p *packedCells) at(row int) string {
	var start uint32
	if row > 0 {
		start = p.ends[row-1]
	}
	return p.text.String()[start:p.ends[row]]
}

func (p *packedCells) all() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for row := range p.ends {
			if !yield(row, p.at(row)) {
				return
			}
		}
	}
}
