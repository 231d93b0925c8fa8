package spoken

import (
	"math"
	"math/bits"
	"strings"
)

// Phoneme is the distance of one sound from a quite different one.
const Phoneme = 100

const (
	// longestSound bounds the work of one comparison.
	longestSound = 24
	// phonemes is the size of the alphabet: each is a byte from '@' up, and is known by its low six bits.
	phonemes = 64

	cheapestGap = 35
	// Two sounds that are far apart from their very start are not near, whatever follows.
	openingLimit, limitPerSound = 75, 15
)

// vowels places each by how open the mouth is and how far back the tongue.
var vowels = map[byte][2]float64{
	'i': {0, 0}, 'I': {1, 0.5}, 'A': {1.2, 0}, 'E': {2, 0.4}, 'a': {3, 0.5}, 'Y': {3, 1}, '^': {1.8, 1.2},
	'R': {1.5, 1.5}, 'o': {2.7, 2}, 'W': {3, 1.7}, 'Q': {2, 2}, 'O': {1.7, 2.2}, 'U': {1, 1.8}, 'u': {0, 2},
}

// kin has the groups of sounds that are taken for each other, by their distance.
var kin = map[uint8]string{
	25: "pb td kg fv sz CJ nN rR",
	35: "mnN yi wu fT",
	45: "ptk bdg sS SC fTs vTz lw lO lU rw vb hp hk ht hf tC dJ zJ",
	60: "pbtdkg fvTszSCJ rwy lwy pbfvmw tdTsznl lo lu hb lW",
	85: "pbtdkgfvTszSCJh mnNlrwy",
}

// gaps has the sounds that are easily dropped or added, by the distance that it makes.
var gaps = map[uint8]string{cheapestGap: "^h", 45: "IlrwyR", 55: "ptkbdgTvziAEaYoWQOUu", 65: "nsf", 75: "SCJmN"}

type phoneme struct {
	swap [phonemes]uint8
	gap  uint8
	// close and akin are the sets of sounds within 30 and within 45.
	close, akin uint64
}

var alphabet = newAlphabet()

func newAlphabet() *[phonemes]phoneme {
	all := new([phonemes]phoneme)
	for a := range byte(phonemes) {
		for b := range byte(phonemes) {
			distance := swapDistance('@'+a, '@'+b)
			all[a].swap[b] = distance
			if distance <= 30 {
				all[a].close |= 1 << b
			}
			if distance <= 45 {
				all[a].akin |= 1 << b
			}
		}
	}
	for distance, sounds := range gaps {
		for _, sound := range sounds {
			all[sound%phonemes].gap = distance
		}
	}
	return all
}

var kinships = func() map[[2]byte]uint8 {
	pairs := map[[2]byte]uint8{}
	for distance, groups := range kin {
		for group := range strings.FieldsSeq(groups) {
			for _, a := range []byte(group) {
				for _, b := range []byte(group) {
					if known, found := pairs[[2]byte{a, b}]; !found || distance < known {
						pairs[[2]byte{a, b}] = distance
					}
				}
			}
		}
	}
	return pairs
}()

func swapDistance(a, b byte) uint8 {
	here, isVowel := vowels[a]
	there, bothVowels := vowels[b]
	switch kinship, related := kinships[[2]byte{a, b}]; {
	case a == b:
		return 0
	case related:
		return kinship
	case isVowel && bothVowels:
		return uint8(10 + 16*math.Hypot(here[0]-there[0], here[1]-there[1]))
	}
	return Phoneme + Phoneme/5
}

// Print is a sound made ready to be compared with many others.
type Print struct {
	Sound
	has, close, akin uint64
}

// Print notes which phonemes the sound has, and which are near those.
func (s Sound) Print() Print {
	p := Print{Sound: s}
	for at := range len(s) {
		sound := &alphabet[s[at]%phonemes]
		p.has, p.close, p.akin = p.has|1<<(s[at]%phonemes), p.close|sound.close, p.akin|sound.akin
	}
	return p
}

// Distance is how far apart two sounds are, or false if it is over the limit.
func (p *Print) Distance(other *Print, limit int) (int, bool) {
	longer := max(len(p.Sound), len(other.Sound))
	if (2*longer-len(p.Sound)-len(other.Sound))*cheapestGap > limit || longer > longestSound || p.lacking(other) > limit || other.lacking(p) > limit {
		return 0, false
	}
	return editDistance(p.Sound, other.Sound, limit)
}

// lacking is about the least that it costs to account for the other's phonemes.
// It turns most pairs away for a few instructions.
func (p *Print) lacking(other *Print) int {
	return 20*bits.OnesCount64(other.has&^p.has) + 14*bits.OnesCount64(other.has&^p.close) + 14*bits.OnesCount64(other.has&^p.akin)
}

func editDistance(a, b Sound, limit int) (int, bool) {
	var row, gaps [longestSound + 1]int16
	for at := range len(b) {
		gaps[at] = int16(alphabet[b[at]%phonemes].gap)
		row[at+1] = row[at] + gaps[at]
	}
	for i := range len(a) {
		sound := &alphabet[a[i]%phonemes]
		gap := int16(sound.gap)
		diagonal, left := row[0], row[0]+gap
		row[0] = left
		least := left
		for at := range len(b) {
			above := row[at+1]
			left = min(diagonal+int16(sound.swap[b[at]%phonemes]), above+gap, left+gaps[at])
			diagonal, row[at+1] = above, left
			least = min(least, left)
		}
		if int(least) > min(limit, openingLimit+i*limitPerSound) {
			return 0, false
		}
	}
	return int(row[len(b)]), int(row[len(b)]) <= limit
}
