package decode

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"outcry/internal/voice/audio"
)

func env(name string, fallback float32) float32 {
	if v, err := strconv.ParseFloat(os.Getenv(name), 32); err == nil {
		return float32(v)
	}
	return fallback
}

var (
	// mostRegret is how much less likely than Whisper's own reading, in nats, a second one may be.
	mostRegret = env("REGRET", 12)
	// mostSteps bounds the search's calls of the model, and so its time.
	mostSteps      = int(env("STEPS", 80))
	searchRepaired = env("REPAIRED", 1) == 1
)

const mostChoices = 100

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

// secondReading is the likeliest text that is a command as it stands, or empty.
// It is a best-first search, which follows Whisper while its words could still
// be a command, and otherwise goes back to the cheapest choice not yet tried.
func (d *Decoder) secondReading(first path, text string, limit int, stale func() bool) (string, error) {
	if len(d.lexicon) == 0 {
		return "", nil
	}
	sense := d.judge.Sense(text)
	if sense >= audio.Command || sense == audio.Repaired && !searchRepaired {
		return "", nil
	}
	open, seen := []*branch{{choices: first.steps[0]}}, map[string]bool{}
	for steps := 0; steps < mostSteps && !stale(); {
		open = slices.DeleteFunc(open, func(b *branch) bool { return len(b.choices) == 0 || b.nextRegret() > mostRegret })
		if len(open) == 0 {
			break
		}
		from := slices.MinFunc(open, func(a, b *branch) int { return cmp.Compare(a.nextRegret(), b.nextRegret()) })
		token, regret := from.choices[0].token, from.nextRegret()
		from.choices = from.choices[1:]
		if d.isEnd(token) {
			if d.judge.Sense(from.text) == audio.Command {
				if f, err := os.OpenFile(os.Getenv("TRACE"), os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
					fmt.Fprintf(f, "%s\t%s\t%d\t%.1f\t%d\n", strings.TrimSpace(from.text), text, sense, regret, steps)
					f.Close()
				}
				return strings.TrimSpace(from.text), nil
			}
			continue
		}
		next := &branch{tokens: append(slices.Clone(from.tokens), token), text: from.text + d.pieces[token], regret: regret}
		key := sameSound(next.text)
		if seen[key] || len(next.tokens) > limit || !d.lexicon.allows(from.text, next.text, d.judge) {
			continue
		}
		seen[key] = true
		if len(next.tokens) <= len(first.tokens) && slices.Equal(next.tokens, first.tokens[:len(next.tokens)]) {
			next.choices = first.steps[len(next.tokens)]
		} else {
			var err error
			if next.choices, err = d.choicesAfter(next.tokens); err != nil {
				return "", err
			}
			steps++
		}
		open = append(open, next)
	}
	return "", nil
}
