package recall

import (
	"path"
	"strings"
	"unicode"

	"outcry/internal/advisor/vet"
)

// Passage is a piece of one note.
type Passage struct {
	// Source is the note's path within the notes folder.
	Source string `json:"source"`
	Text   string `json:"text"`

	// context is the note's title and the heading above the passage.
	context string
	terms   map[string]int
	length  int
}

// With its context, a passage stays under 512 tokens even at a token a byte.
const (
	maxPassageBytes = 380
	maxContextBytes = 100
)

// split cuts a note at headings and paragraphs, and long paragraphs at sentences.
func split(source, body string) (passages []*Passage) {
	title := strings.TrimSuffix(source, path.Ext(source))
	var top, heading string
	var paragraph []string
	flush := func() {
		for _, text := range pack(vet.Line(strings.Join(paragraph, " "))) {
			passages = append(passages, newPassage(source, vet.Excerpt(title+" "+top+" "+heading, maxContextBytes), text))
		}
		paragraph = nil
	}
	for line := range strings.Lines(body) {
		marks, text, _ := strings.Cut(line, " ")
		switch {
		case marks == "#":
			flush()
			top, heading = text, ""
		case marks != "" && strings.Trim(marks, "#") == "":
			flush()
			heading = text
		case strings.TrimSpace(line) == "":
			flush()
		case marks == "-" || marks == "*":
			// Items of one list are often about different companies.
			flush()
			paragraph = append(paragraph, text)
		default:
			paragraph = append(paragraph, line)
		}
	}
	flush()
	return passages
}

func pack(text string) (pieces []string) {
	for len(text) > maxPassageBytes {
		head := strings.ToValidUTF8(text[:maxPassageBytes], "")
		if end := strings.LastIndex(head, ". "); end > maxPassageBytes/3 {
			head = head[:end+1]
		} else if end := strings.LastIndexByte(head, ' '); end > maxPassageBytes/3 {
			head = head[:end]
		}
		pieces, text = append(pieces, head), strings.TrimSpace(text[len(head):])
	}
	if text == "" {
		return pieces
	}
	return append(pieces, text)
}

func newPassage(source, context, text string) *Passage {
	passage := &Passage{Source: source, Text: text, context: context, terms: map[string]int{}}
	for _, term := range terms(passage.whole()) {
		passage.terms[term]++
		passage.length++
	}
	return passage
}

func (p *Passage) whole() string { return p.context + ": " + p.Text }

func terms(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		if len(word) > 3 {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}
