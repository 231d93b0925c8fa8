package intent

import (
	"slices"
	"strings"
	"time"

	"outcry/internal/market"
	"outcry/internal/voice/spoken"
)

// utterance is normalised text: its words without the wake word, hesitations and "please".
type utterance struct {
	turn
	tokens []spoken.Token
	// whole still has the wake word.
	whole     []spoken.Token
	hesitated bool
	// wakeInDoubt is a wake word that may be a word of the sentence: one that is
	// only near in sound, or comes last with no pause before it.
	wakeInDoubt, wakeGuessed, wakeLast bool
}

var (
	hesitations = wordSet("um umm uh uhh uhm er erm ah hmm hm mm")
	greetings   = wordSet("hey hi ok okay hello yo so")
)

func (r *Router) listen(text string, now time.Time) utterance {
	u := utterance{turn: turn{today: market.DateOf(now), question: strings.ContainsAny(text, "?？")}}
	if len(text) > longestText {
		return u
	}
	u.whole = slices.DeleteFunc(withoutAsides(&u, spoken.Tokens(text)), func(token spoken.Token) bool {
		hesitation := hesitations[token.Text] && !token.Capitals
		u.please, u.hesitated = u.please || token.Text == "please", u.hesitated || hesitation
		return hesitation || token.Text == "please"
	})
	if len(u.whole) > mostTokens {
		u.whole = u.whole[:longestName]
		r.wake.strip(&u)
		u.tokens, u.whole = nil, nil
		return u
	}
	r.wake.strip(&u)
	return u
}

// withoutAsides drops a "like" or "you know" that has a pause on each side. Without
// the pauses they are words: "I like Apple calls".
func withoutAsides(u *utterance, tokens []spoken.Token) []spoken.Token {
	for at := len(tokens) - 2; at > 0; at-- {
		end := at + 1
		if tokens[at].Text == "you" && tokens[end].Text == "know" {
			end++
		} else if tokens[at].Text != "like" {
			continue
		}
		if tokens[at].Pause && end < len(tokens) && tokens[end].Pause {
			tokens, u.hesitated = slices.Delete(tokens, at, end), true
		}
	}
	return tokens
}

// confirms holds the one rule for the confirm phrase: those two words, as
// written, with nothing but the wake word or "please".
func (u utterance) confirms() bool {
	return len(u.tokens) == 2 && u.tokens[0].Text+" "+u.tokens[1].Text == confirmWords && !u.question && !u.hesitated && !u.wakeGuessed
}

// once undoes a repeat of the sentence or of a word, which both Whisper and people in a hurry make.
func once(tokens []spoken.Token) []spoken.Token {
	for length := 1; length <= len(tokens)/2; length++ {
		if len(tokens)%length == 0 && !tokens[0].IsNumber() && slices.EqualFunc(tokens[length:], tokens[:len(tokens)-length], sameText) {
			return tokens[:length]
		}
	}
	for at := 1; at < len(tokens); at++ {
		if stutter(tokens[at-1], tokens[at]) {
			return slices.CompactFunc(slices.Clone(tokens), stutter)
		}
	}
	return tokens
}

// stutter leaves out numbers and letters, which repeat for good reasons: "twenty twenty", "Q Q Q".
func stutter(a, b spoken.Token) bool { return a.Text == b.Text && len(a.Text) > 1 && !a.IsNumber() }

func sameText(a, b spoken.Token) bool { return a.Text == b.Text }

type wakeWord struct {
	tokens []spoken.Token
	sound  spoken.Print
}

func newWakeWord(phrase string) wakeWord {
	wake := wakeWord{tokens: spoken.Tokens(phrase)}
	wake.sound = soundOfAll(wake.tokens).Print()
	return wake
}

func soundOfAll(tokens []spoken.Token) (sound spoken.Sound) {
	for _, token := range tokens {
		sound += token.Sound()
	}
	return sound
}

func (w wakeWord) begins(tokens []spoken.Token) bool {
	return len(tokens) >= len(w.tokens) && slices.EqualFunc(tokens[:len(w.tokens)], w.tokens, sameText)
}

// strip finds the wake word at either end of the utterance.
func (w wakeWord) strip(u *utterance) {
	u.tokens = u.whole
	if len(w.tokens) == 0 || len(u.whole) == 0 {
		return
	}
	start, last := 0, len(u.whole)-len(w.tokens)
	if greetings[u.whole[0].Text] && !w.begins(u.whole) {
		start++
	}
	switch {
	case w.begins(u.whole[start:]):
		for u.tokens = u.whole[start:]; w.begins(u.tokens); {
			u.tokens = u.tokens[len(w.tokens):]
		}
		u.addressed = true
	case last > 0 && w.begins(u.whole[last:]):
		u.tokens, u.addressed, u.wakeLast, u.wakeInDoubt = u.whole[:last], true, true, !u.whole[last].Pause
	default:
		for end := start + 1; end <= min(start+len(w.tokens)+1, len(u.whole)); end++ {
			heard := soundOfAll(u.whole[start:end]).Print()
			if _, near := w.sound.Distance(&heard, 8*len(w.sound.Sound)); near {
				u.tokens, u.addressed, u.wakeGuessed, u.wakeInDoubt = u.whole[end:], true, true, true
			}
		}
	}
}
