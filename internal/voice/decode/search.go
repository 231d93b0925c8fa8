package decode

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"outcry/internal/voice/audio"
)

// Regret is how much less likely a reading is than Whisper's own choices, in nats.
const (
	mostRegret = 8
	// Two commands this close are a toss-up, and the user should be asked.
	closeRegret = 0.5
	// mostSteps bounds the search's calls of the model, and so its time.
	mostSteps   = 80
	mostChoices = 100
)

// choice is a next token, and how many nats less likely it is than the likeliest.
type choice struct {
	token  Token
	regret float32
}

// likeliest ranks the tokens that a search could afford.
func likeliest(scores []float32) []choice {
	best := float32(math.Inf(-1))
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	var choices []choice
	for token, score := range scores {
		if score >= best-mostRegret {
			choices = append(choices, choice{Token(token), best - score})
		}
	}
	slices.SortFunc(choices, func(a, b choice) int { return cmp.Compare(a.regret, b.regret) })
	return choices[:min(len(choices), mostChoices)]
}

// branch is the beginning of a reading, and the choices after it that are still to be tried.
type branch struct {
	tokens  []Token
	text    string
	regret  float32
	choices []choice
}

func (b *branch) nextRegret() float32 { return b.regret + b.choices[0].regret }

// search is best-first: it follows Whisper while its words could still be a
// command, and otherwise goes back to the cheapest choice not yet tried.
type search struct {
	*Decoder
	first path
	limit int
	stale func() bool
	open  []*branch
	seen  map[string]bool
	steps int
}

// secondReading is the likeliest text that is a command as it stands, if there
// is one, and a rival: a different command that is nearly as likely.
func (d *Decoder) secondReading(first path, text string, limit int, stale func() bool) (best, rival string, err error) {
	if len(d.lexicon) == 0 || d.judge.Judge(text).Sense >= audio.Command {
		return "", "", nil
	}
	s := search{d, first, limit, stale, []*branch{{choices: first.steps[0]}}, map[string]bool{}, 0}
	var meaning string
	for bound := float32(mostRegret); ; {
		found, regret, err := s.next(bound)
		if found == "" {
			return best, "", err
		}
		verdict := d.judge.Judge(found)
		if verdict.Sense != audio.Command || !canReplace(text, found) {
			continue
		}
		if best == "" {
			best, meaning, bound = found, verdict.Meaning, min(regret+closeRegret, mostRegret)
		} else if verdict.Meaning != meaning {
			return best, found, nil
		}
	}
}

// canReplace keeps a guess from leaving out what made the speech no command:
// a negation, or the rest of a sentence. One word is too little to tell from noise.
func canReplace(heard, guess string) bool {
	letters := func(text string) int { return len(strings.Join(Words(text), "")) }
	return len(Words(guess)) > 1 && negations(guess) >= negations(heard) && 4*letters(guess) >= 3*letters(heard)
}

// next is the likeliest whole text not yet returned, or empty if there is none within the bound.
func (s *search) next(bound float32) (text string, regret float32, err error) {
	for s.steps < mostSteps && !s.stale() {
		s.open = slices.DeleteFunc(s.open, func(b *branch) bool { return len(b.choices) == 0 || b.nextRegret() > bound })
		if len(s.open) == 0 {
			break
		}
		from := slices.MinFunc(s.open, func(a, b *branch) int { return cmp.Compare(a.nextRegret(), b.nextRegret()) })
		token, regret := from.choices[0].token, from.nextRegret()
		from.choices = from.choices[1:]
		if !s.isEnd(token) {
			err = s.grow(from, token, regret)
		} else if text := strings.TrimSpace(from.text); text != "" {
			return text, regret, nil
		}
		if err != nil {
			break
		}
	}
	return "", 0, err
}

func (s *search) grow(from *branch, token Token, regret float32) (err error) {
	text := from.text + s.pieces[token]
	key := sameSound(text)
	if s.seen[key] || len(from.tokens) >= s.limit || !s.lexicon.allows(from.text, text, s.judge) {
		return nil
	}
	s.seen[key] = true
	grown := &branch{tokens: append(slices.Clone(from.tokens), token), text: text, regret: regret}
	s.open = append(s.open, grown)
	if n := len(grown.tokens); n <= len(s.first.tokens) && slices.Equal(grown.tokens, s.first.tokens[:n]) {
		grown.choices = s.first.steps[n]
		return nil
	}
	s.steps++
	grown.choices, err = s.choicesAfter(grown.tokens)
	return err
}
