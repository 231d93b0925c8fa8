// Package decode turns Whisper's token probabilities into text. The first
// reading is Whisper's own. When that is no command, the same encoder output is
// searched for the likeliest text that is one.
package decode

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"outcry/internal/voice/audio"
)

// Token is an entry in Whisper's vocabulary.
type Token int32

// Model is Whisper, a step at a time.
type Model interface {
	// Encode listens to the samples through a window of so many 20 ms positions.
	Encode(samples []float32, window int) error
	// Decode appends tokens to the first past of those it was given before, and
	// scores each text token, and last the end, as the next. The next call overwrites the scores.
	Decode(tokens []Token, past int) ([]float32, error)
	// Opening is the tokens that come before a transcript, given its prompt.
	Opening(prompt string) []Token
	// Pieces is the text of each text token. The end is the token after them.
	Pieces() []string
}

// Judge is the router.
type Judge interface {
	Judge(text string) audio.Verdict
	// Begins reports whether any of the texts could begin a command.
	Begins(texts []string) bool
}

// Reading is the text of one utterance, and how long each reading of it took.
type Reading struct {
	Text, Rival        string
	Guessed, Abandoned bool
	Pass, Search       time.Duration
}

const (
	positionsPerSecond = 50
	// Whisper loops on a window much shorter than this, or one that speech nearly fills.
	leastWindow, windowMargin = 384, 100
	fullWindow                = 1500
	// Nobody speaks more tokens than this, so a longer reading is a loop.
	spareTokens, tokensPerSecond, mostTokens = 6, 8, 200
)

// Decoder reads utterances, one at a time.
type Decoder struct {
	model Model
	judge Judge
	// shortWindow trades the silence that Whisper pads speech with for speed.
	shortWindow bool
	pieces      []string
	numerals    []Token
	opening     []Token
	hints       []string
	lexicon     lexicon
	// fed is the tokens that the model holds.
	fed []Token
}

// New makes a decoder.
func New(model Model, judge Judge, shortWindow bool) *Decoder {
	d := &Decoder{model: model, judge: judge, shortWindow: shortWindow, pieces: model.Pieces(), opening: model.Opening("")}
	for token, piece := range d.pieces {
		if strings.ContainsAny(piece, "$%") || strings.ContainsFunc(piece, unicode.IsNumber) {
			d.numerals = append(d.numerals, Token(token))
		}
	}
	return d
}

// SetLexicon sets the prompt, and the words of a second reading.
func (d *Decoder) SetLexicon(words audio.Lexicon) {
	prompt := strings.Join(words.Hints, " ")
	d.opening, d.hints, d.lexicon = d.model.Opening(prompt), Words(prompt), newLexicon(words.Words)
}

// Read transcribes speech at 16 kHz, with a second reading if it may guess.
func (d *Decoder) Read(samples []float32, mayGuess bool, stale func() bool) (Reading, error) {
	began := time.Now()
	limit := min(spareTokens+len(samples)*tokensPerSecond/audio.Rate, mostTokens)
	window := fullWindow
	if d.shortWindow {
		window = min(window, max(leastWindow, len(samples)*positionsPerSecond/audio.Rate+windowMargin))
	}
	first, err := d.firstReading(samples, window, limit, stale)
	if err == nil && !first.ended && window < fullWindow && !stale() {
		first, err = d.firstReading(samples, min(2*window, fullWindow), limit, stale)
	}
	if err != nil || !first.ended {
		return Reading{Abandoned: stale(), Pass: time.Since(began)}, err
	}
	reading := Reading{Text: d.speechIn(d.text(first.tokens)), Pass: time.Since(began)}
	if reading.Text == "" || !mayGuess {
		return reading, nil
	}
	better, rival, err := d.secondReading(first, reading.Text, limit, stale)
	if better != "" {
		reading.Text, reading.Rival, reading.Guessed = better, rival, true
	}
	reading.Abandoned, reading.Search = stale(), time.Since(began)-reading.Pass
	return reading, err
}

// path is a reading in tokens, with the likeliest choices at each step.
type path struct {
	tokens []Token
	steps  [][]choice
	ended  bool
}

func (d *Decoder) firstReading(samples []float32, window, limit int, stale func() bool) (path, error) {
	var first path
	d.fed = nil
	if err := d.model.Encode(samples, window); err != nil {
		return first, err
	}
	for len(first.tokens) <= limit && !stale() {
		choices, err := d.choicesAfter(first.tokens)
		if err != nil {
			return first, err
		}
		first.steps = append(first.steps, choices)
		if first.ended = d.isEnd(choices[0].token); first.ended {
			break
		}
		first.tokens = append(first.tokens, choices[0].token)
	}
	return first, nil
}

// choicesAfter gives the model only the tokens that it does not already hold.
func (d *Decoder) choicesAfter(tokens []Token) ([]choice, error) {
	wanted := slices.Concat(d.opening, tokens)
	past := 0
	for past < len(d.fed) && past < len(wanted)-1 && d.fed[past] == wanted[past] {
		past++
	}
	d.fed = wanted
	scores, err := d.model.Decode(wanted[past:], past)
	if err != nil {
		return nil, err
	}
	// Numbers stay in the words that were spoken. In digits, "buy one hundred" becomes
	// "5100", "nineteenth ninety five" a year, and "two fifty" the same as "two hundred fifty".
	for _, token := range d.numerals {
		scores[token] = float32(math.Inf(-1))
	}
	return likeliest(scores), nil
}

func (d *Decoder) isEnd(token Token) bool { return int(token) == len(d.pieces) }

func (d *Decoder) text(tokens []Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(d.pieces[token])
	}
	return text.String()
}

// Whisper writes what is not speech as [BLANK_AUDIO], (door closes), *cough* or between notes.
var soundTag = regexp.MustCompile(`\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*|♪[^♪]*♪?`)

// speechIn drops sound tags, text that recites the prompt, and a stutter.
func (d *Decoder) speechIn(text string) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(soundTag.ReplaceAllString(text, " "), "")), " ")
	words := Words(text)
	const recital = 4
	for i := 0; i+recital <= len(d.hints); i++ {
		for j := 0; j+recital <= len(words); j++ {
			if slices.Equal(d.hints[i:i+recital], words[j:j+recital]) {
				return ""
			}
		}
	}
	if len(words) == 0 {
		return ""
	}
	// In a short window Whisper sometimes writes a sentence twice. People repeat only short ones.
	if half := len(words) / 2; half > 2 && slices.Equal(words[1:half], words[half+1:]) {
		return strings.Join(words[:half], " ")
	}
	return text
}
