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
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync/atomic"
)

// Grammar is what Compile takes. Opening and Closing frame every sentence:
// they use no fragments, and their words are only ever matched exactly.
type Grammar struct {
	Opening, Body, Closing string
	Fragments              map[string]string
}

// Machine is a compiled grammar. It is safe for use by many goroutines.
type Machine struct {
	// Words, Slots and Tags are the grammar's names, which matches refer to by index.
	Words, Slots, Tags []string

	wordIndex map[string]int
	program   *syntax.Prog
	states    []atomic.Pointer[state]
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
)

var lexeme = regexp.MustCompile(`<[^>]+>|\{[^}]+\}|=[\w:.]+|\w+(\[s\])?|\S`)

// Compile builds the machine.
func Compile(grammar Grammar) (*Machine, error) {
	machine := &Machine{wordIndex: map[string]int{}}
	body := translator{machine: machine, words: wordRunes, fragments: grammar.Fragments, parsed: map[string]*syntax.Regexp{}}
	frame := translator{machine: machine, words: frameRunes}
	whole := &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{frame.parse(grammar.Opening), body.parse(grammar.Body), frame.parse(grammar.Closing)}}
	if err := errors.Join(body.err, frame.err); err != nil {
		return nil, err
	}
	program, err := syntax.Compile(whole)
	if err != nil {
		return nil, err
	}
	machine.program, machine.states = program, make([]atomic.Pointer[state], len(program.Inst))
	return machine, nil
}

type translator struct {
	machine   *Machine
	words     rune
	fragments map[string]string
	// parsed has each fragment once, however often it is used, and nil while it is being parsed.
	parsed map[string]*syntax.Regexp
	err    error
}

func (t *translator) parse(expression string) *syntax.Regexp {
	var source strings.Builder
	var used []*syntax.Regexp
	for _, part := range lexeme.FindAllString(expression, -1) {
		switch part[0] {
		case '(':
			source.WriteString("(?:")
		case ')', '|', '?', '*', '+':
			source.WriteString(part)
		case '<':
			source.WriteString("()")
			used = append(used, t.fragment(strings.Trim(part, "<>")))
		case '{':
			source.WriteRune(slotRunes + intern(&t.machine.Slots, strings.Trim(part, "{}")))
		case '=':
			source.WriteRune(tagRunes + intern(&t.machine.Tags, part[1:]))
		default:
			if stem, plural := strings.CutSuffix(part, "[s]"); plural {
				source.WriteString("[" + string(t.word(stem)) + string(t.word(stem+"s")) + "]")
			} else {
				source.WriteRune(t.word(part))
			}
		}
	}
	tree, err := syntax.Parse(source.String(), syntax.PerlX)
	if err != nil {
		t.err = fmt.Errorf("%w, in %s", err, expression)
		return nil
	}
	return graft(tree, used)
}

// graft puts each fragment in place of the empty capture that stood for it.
func graft(tree *syntax.Regexp, fragments []*syntax.Regexp) *syntax.Regexp {
	if tree.Op == syntax.OpCapture {
		return fragments[tree.Cap-1]
	}
	for index, branch := range tree.Sub {
		tree.Sub[index] = graft(branch, fragments)
	}
	return tree
}

func (t *translator) fragment(name string) *syntax.Regexp {
	expression, found := t.fragments[name]
	if _, started := t.parsed[name]; found && !started {
		t.parsed[name] = nil
		t.parsed[name] = t.parse(expression)
	}
	if t.parsed[name] == nil && t.err == nil {
		t.err = fmt.Errorf("fragment <%s> is missing or includes itself", name)
	}
	return t.parsed[name]
}

func (t *translator) word(text string) rune {
	if t.machine.Word(text) < 0 {
		t.machine.wordIndex[text] = len(t.machine.Words)
		t.machine.Words = append(t.machine.Words, text)
	}
	return t.words + rune(t.machine.Word(text))
}

func intern(names *[]string, name string) rune {
	index := slices.Index(*names, name)
	if index < 0 {
		index = len(*names)
		*names = append(*names, name)
	}
	return rune(index)
}
