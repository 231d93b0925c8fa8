// Package vet decides which of a model's sentences may be spoken: those that
// cite no figure which the evidence lacks, and claim no action.
package vet

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Statement is a model's prose after vetting.
type Statement struct {
	// Text is all that the model wrote.
	Text string `json:"text"`
	// Spoken is the sentences that passed.
	Spoken string `json:"spoken"`
	// Flags says why each other sentence did not.
	Flags []string `json:"flags,omitempty"`
}

// Evidence is the text that a model was given.
type Evidence struct {
	text    string
	figures []figure
}

// Against prepares the evidence.
func Against(texts ...string) Evidence {
	text := strings.ToLower(strings.Join(texts, "\n"))
	return Evidence{text: text, figures: figuresIn(text)}
}

// Check vets prose that was written under a limit of characters.
func (e Evidence) Check(text string, limit int) (statement Statement) {
	for _, sentence := range statement.Take(text, limit) {
		statement.Add(e, sentence)
	}
	return statement
}

// Take records the prose and returns its sentences. Prose that reached its
// limit was cut there, so its unfinished sentence is flagged and left out.
func (s *Statement) Take(text string, limit int) []string {
	s.Text = Line(text)
	sentences, rest := Sentences(s.Text)
	switch {
	case rest == "":
	case utf8.RuneCountInString(text) >= limit:
		s.Flags = append(s.Flags, "cut off at the length limit")
	default:
		sentences = append(sentences, rest)
	}
	return sentences
}

// Add vets one sentence, and returns it as it may be spoken, or else "".
func (s *Statement) Add(evidence Evidence, sentence string) string {
	if flag := evidence.objection(sentence); flag != "" {
		s.Flags = append(s.Flags, flag)
		return ""
	}
	if !strings.ContainsFunc(sentence, unicode.IsLetter) || strings.Contains(s.Spoken, sentence) {
		return ""
	}
	if !endsSentence.MatchString(sentence) {
		sentence = strings.TrimRight(sentence, ",;: ") + "."
	}
	s.Spoken = strings.TrimSpace(s.Spoken + " " + sentence)
	return sentence
}

func (e Evidence) objection(sentence string) string {
	sentence = strings.ToLower(strings.ReplaceAll(sentence, "’", "'"))
	if actionClaim.MatchString(sentence) {
		return "speaks of an action, which only the desk reports"
	}
	if missing := e.unsupported(sentence); len(missing) > 0 {
		return "not in the evidence: " + strings.Join(missing, ", ")
	}
	return ""
}

var (
	sentenceEnd  = regexp.MustCompile(`[.!?]+["')]* `)
	endsSentence = regexp.MustCompile(`[.!?]["')]*$`)
	abbreviation = regexp.MustCompile(`(?i)\b(inc|corp|co|vs|e\.g|i\.e|u\.s|jan|feb|aug|sept?|oct|nov|dec)\. $`)
)

// Sentences splits a line into its whole sentences and an unfinished rest.
func Sentences(line string) (whole []string, rest string) {
	line += " "
	start := 0
	for _, end := range sentenceEnd.FindAllStringIndex(line, -1) {
		if !abbreviation.MatchString(line[max(start, end[1]-8):end[1]]) {
			whole = append(whole, strings.TrimSpace(line[start:end[1]]))
			start = end[1]
		}
	}
	return whole, strings.TrimSpace(line[start:])
}

// Line makes outside text one line with nothing in it that a terminal or a chat template would obey.
func Line(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) {
			return r
		}
		return -1
	}, text)
	return templateMarks.Replace(strings.Join(strings.Fields(text), " "))
}

var templateMarks = strings.NewReplacer("<|", "< |", "|>", "| >")

// Excerpt is the Line's first words, marked when there were more.
func Excerpt(text string, maxBytes int) string {
	text = Line(text)
	if len(text) <= maxBytes {
		return text
	}
	text = strings.ToValidUTF8(text[:maxBytes], "")
	if space := strings.LastIndexByte(text, ' '); space > maxBytes/2 {
		text = text[:space]
	}
	return text + "…"
}
