// Package wordexp matches anchored regular expressions whose letters are words.
// Unlike package regexp it finds every way that a sentence matches, lets a word
// or a slot stand for several spans of the input at a cost, and ranks the
// matches by that cost.
//
// An expression has words, ( ), |, ?, * and + as usual, and also:
//
//	word[s] a word with or without its last letter
//	<name>  a fragment, which is another expression
//	{name}  a slot, which the input fills
//	=name   a tag, which takes no input and is reported with the match
package wordexp

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Grammar is what Compile takes. Opening and Closing frame every sentence:
// their words are only ever matched exactly.
type Grammar struct {
	Opening, Body, Closing string
	Fragments              map[string]string
}

// Machine is a compiled grammar. It is safe for use by many goroutines.
type Machine struct {
	// Words, Slots and Tags are the grammar's names, which matches refer to by index.
	Words, Slots, Tags []string

	wordIndex map[string]int
	states    []state
}

// Word is the index of a word, or -1.
func (m *Machine) Word(text string) int {
	if index, found := m.wordIndex[text]; found {
		return index
	}
	return -1
}

// Each name becomes one rune, so that regexp/syntax can parse and compile the whole.
const (
	alphabetSize = 0x4000

	wordRunes  = 0x100000
	frameRunes = wordRunes + alphabetSize
	slotRunes  = frameRunes + alphabetSize
	tagRunes   = slotRunes + alphabetSize

	deepestFragment = 12
)

var lexeme = regexp.MustCompile(`<[^>]+>|\{[^}]+\}|=[\w:.]+|\w+(\[s\])?|\S`)

// Compile builds the machine.
func Compile(grammar Grammar) (*Machine, error) {
	t := translator{machine: &Machine{wordIndex: map[string]int{}}, fragments: grammar.Fragments, done: map[string]string{}}
	source := t.translate(grammar.Body, wordRunes, 0)
	clear(t.done)
	source = t.translate(grammar.Opening, frameRunes, 0) + source + t.translate(grammar.Closing, frameRunes, 0)
	if t.err != nil {
		return nil, t.err
	}
	parsed, err := syntax.Parse(source, syntax.PerlX)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	t.machine.states = buildStates(program)
	return t.machine, nil
}

type translator struct {
	machine   *Machine
	fragments map[string]string
	done      map[string]string
	err       error
}

func (t *translator) translate(expression string, words rune, depth int) string {
	var source strings.Builder
	source.WriteString("(?:")
	for _, part := range lexeme.FindAllString(expression, -1) {
		switch part[0] {
		case '(':
			source.WriteString("(?:")
		case ')', '|', '?', '*', '+':
			source.WriteString(part)
		case '<':
			source.WriteString(t.fragment(strings.Trim(part, "<>"), words, depth))
		case '{':
			source.WriteRune(slotRunes + intern(&t.machine.Slots, strings.Trim(part, "{}")))
		case '=':
			source.WriteRune(tagRunes + intern(&t.machine.Tags, part[1:]))
		default:
			if stem, plural := strings.CutSuffix(part, "[s]"); plural {
				source.WriteString("[" + string(words+t.word(stem)) + string(words+t.word(stem+"s")) + "]")
			} else {
				source.WriteRune(words + t.word(part))
			}
		}
	}
	return source.String() + ")"
}

func (t *translator) word(text string) rune {
	if t.machine.Word(text) < 0 {
		t.machine.wordIndex[text] = len(t.machine.Words)
		t.machine.Words = append(t.machine.Words, text)
	}
	return rune(t.machine.Word(text))
}

func (t *translator) fragment(name string, words rune, depth int) string {
	expression, found := t.fragments[name]
	if !found || depth > deepestFragment {
		t.err = fmt.Errorf("fragment <%s> is missing or includes itself", name)
		return ""
	}
	if t.done[name] == "" {
		t.done[name] = t.translate(expression, words, depth+1)
	}
	return t.done[name]
}

func intern(names *[]string, name string) rune {
	index := slices.Index(*names, name)
	if index < 0 {
		index = len(*names)
		*names = append(*names, name)
	}
	return rune(index)
}
