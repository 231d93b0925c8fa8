// Package plot lays out the dashboard's charts. Every place is a percentage of
// the drawing, from its top left, so that a chart fits any screen and its text is never stretched.
package plot

import (
	"math"
	"strconv"
)

// Tick is a label on an axis.
type Tick struct {
	At   float64
	Text string
}

// scale maps values from low to high onto places from start to end.
type scale struct{ low, high, start, end float64 }

func (s scale) place(value float64) float64 {
	return round(s.start + (value-s.low)/(s.high-s.low)*(s.end-s.start))
}

func round(place float64) float64 { return math.Round(place*100) / 100 }

// ticks is at most about that many round values.
func (s scale) ticks(most int) (ticks []Tick) {
	rough := (s.high - s.low) / float64(most)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	places := 0
	if step < 1 {
		places = max(2, int(math.Ceil(-math.Log10(step))))
	}
	for n := math.Ceil(s.low / step); n*step <= s.high; n++ {
		ticks = append(ticks, Tick{s.place(n * step), strconv.FormatFloat(n*step+0, 'f', places, 64)})
	}
	return ticks
}

// path is the data of an SVG path.
type path []byte

func (p *path) add(command byte, numbers ...float64) {
	*p = append(*p, command)
	for at, number := range numbers {
		if at > 0 {
			*p = append(*p, ' ')
		}
		*p = strconv.AppendFloat(*p, round(number), 'f', -1, 64)
	}
}

func (p *path) box(left, right, top, bottom float64) {
	p.add('M', left, top)
	p.add('H', right)
	p.add('V', bottom)
	p.add('H', left)
	p.add('Z')
}

func (p *path) upright(x, top, bottom float64) {
	p.add('M', x, top)
	p.add('V', bottom)
}
