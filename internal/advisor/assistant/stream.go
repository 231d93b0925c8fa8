package assistant

import (
	"encoding/json"
	"regexp"

	"outcry/internal/advisor/vet"
)

// answerSoFar takes the text from an unfinished answer, short of any unfinished escape.
var answerSoFar = regexp.MustCompile(`^\s*\{\s*"tool"\s*:\s*"` + reply + `"\s*,\s*"text"\s*:\s*("(?:[^"\\]|\\u[[:xdigit:]]{4}|\\[^u])*)`)

// stream speaks an answer's sentences while the model is still writing it.
type stream struct {
	evidence vet.Evidence
	speak    func(sentence string)
	into     *vet.Statement
	// judged counts the sentences that have been spoken or held back.
	judged int
}

func (s *stream) grow(soFar string) {
	var text string
	parts := answerSoFar.FindStringSubmatch(soFar)
	if parts == nil || json.Unmarshal([]byte(parts[1]+`"`), &text) != nil || len(text) > answerCharacters {
		return
	}
	sentences, rest := vet.Sentences(vet.Line(text))
	// Until more follows, "It is at $140." may yet become "$140.25".
	if rest == "" && len(sentences) > 0 {
		sentences = sentences[:len(sentences)-1]
	}
	s.say(sentences)
}

func (s *stream) finish(text string) {
	s.say(s.into.Take(text, answerCharacters))
}

func (s *stream) say(sentences []string) {
	for ; s.judged < len(sentences); s.judged++ {
		if passed := s.into.Add(s.evidence, sentences[s.judged]); passed != "" {
			s.speak(passed)
		}
	}
}
