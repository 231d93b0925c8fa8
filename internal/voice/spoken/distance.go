package spoken

import (
	"math"
	"math/bits"
	"strings"
)

// Phoneme is the distance of one sound from a quite different one.
const Phoneme = 100

// longestSound bounds the work of one comparison.
const longestSound = 24

// vowels places each by how open the mouth is and how far back the tongue.
var vowels = map[byte][2]float64{
	'i': {0, 0}, 'I': {1, 0.5}, 'A': {1.2, 0}, 'E': {2, 0.4}, 'a': {3, 0.5}, 'Y': {3, 1}, '^': {1.8, 1.2},
	'R': {1.5, 1.5}, 'o': {2.7, 2}, 'W': {3, 1.7}, 'Q': {2, 2}, 'O': {1.7, 2.2}, 'U': {1, 1.8}, 'u': {0, 2},
}

// kin lists sounds that are easily taken for each other, closest first.
var kin = []struct {
	distance uint8
	groups   string
}{
	{25, "pb td kg fv sz CJ nN rR"},
	{35, "mnN yi wu fT"},
	{45, "ptk bdg sS SC fTs vTz lw lO lU rw vb hp hk ht hf tC dJ zJ"},
	{60, "pbtdkg fvTszSCJ rwy lwy pbfvmw tdTsznl lo lu hb lW"},
}

const (
	// cheapestGap and cheapestChange are lower bounds that let Distance refuse early.
	cheapestGap    = 35
	cheapestChange = 35
)

var swapCost, gapCost, family = phonemeTables()

func phonemeTables() (swap *[128][128]uint8, gap *[128]uint8, family *[128]uint16) {
	swap, gap, family = new([128][128]uint8), new([128]uint8), new([128]uint16)
	for a := range swap {
		gap[a] = 75
		for b := range swap {
			if a != b {
				swap[a][b] = Phoneme + 20
			}
		}
	}
	for a, here := range vowels {
		gap[a] = 55
		for b, there := range vowels {
			swap[a][b] = min(swap[a][b], uint8(10+16*math.Hypot(here[0]-there[0], here[1]-there[1])))
		}
	}
	for _, level := range kin {
		for group := range strings.FieldsSeq(level.groups) {
			for _, a := range group {
				for _, b := range group {
					swap[a][b] = min(swap[a][b], level.distance)
				}
			}
		}
	}
	for cost, sounds := range map[uint8]string{cheapestGap: "^h", 45: "IlrwyR", 55: "ptkbdgTvz", 65: "nsf"} {
		for _, sound := range sounds {
			gap[sound] = cost
		}
	}
	for bit, sounds := range strings.Fields("pb td kg fv T sz S CJ m nN l rR") {
		for _, sound := range sounds {
			family[sound] = 1 << bit
		}
	}
	return swap, gap, family
}

// Print is a sound made ready to be compared with many others.
type Print struct {
	Sound
	families uint16
}

// Print notes which families of consonants the sound has.
func (s Sound) Print() Print {
	p := Print{Sound: s}
	for at := range len(s) {
		p.families |= family[s[at]]
	}
	return p
}

// Distance is how far apart two sounds are, or false if it is over the limit.
func (p Print) Distance(other Print, limit int) (int, bool) {
	foreign := max(bits.OnesCount16(p.families&^other.families), bits.OnesCount16(other.families&^p.families))
	longer := max(len(p.Sound), len(other.Sound))
	if foreign*cheapestChange > limit || (2*longer-len(p.Sound)-len(other.Sound))*cheapestGap > limit || longer > longestSound {
		return 0, false
	}
	return editDistance(p.Sound, other.Sound, limit)
}

func editDistance(a, b Sound, limit int) (int, bool) {
	var row, gaps [longestSound + 1]int32
	for at := range len(b) {
		gaps[at] = int32(gapCost[b[at]&127])
		row[at+1] = row[at] + gaps[at]
	}
	for i := range len(a) {
		swaps, gap := &swapCost[a[i]&127], int32(gapCost[a[i]&127])
		diagonal, left := row[0], row[0]+gap
		row[0] = left
		least := left
		for at := range len(b) {
			above := row[at+1]
			left = min(diagonal+int32(swaps[b[at]&127]), above+gap, left+gaps[at])
			diagonal, row[at+1] = above, left
			least = min(least, left)
		}
		if int(least) > limit {
			return 0, false
		}
	}
	return int(row[len(b)]), int(row[len(b)]) <= limit
}
