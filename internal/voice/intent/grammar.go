package intent

import (
	"fmt"
	"strings"
	"sync"

	"outcry/internal/voice/intent/wordexp"
	"outcry/internal/voice/spoken"
)

type voicedWord struct {
	spoken.Print
	tolerance int
	// link is a word so lightly said that any other such may be written for it.
	link bool
}

type tagAction struct {
	apply    func(d *draft, argument string)
	argument string
	cues     cue
}

// grammar is compiled patterns, with the meaning of each word, slot and tag by its index.
type grammar struct {
	machine *wordexp.Machine
	// entries has the command of each pattern.
	entries []entry
	sounds  []voicedWord
	slots   []slotKind
	tags    []tagAction
}

var commandGrammar = sync.OnceValue(func() *grammar { return mustCompile(allEntries()) })

// mustCompile panics on a fault in the table, which any test finds.
func mustCompile(entries []entry) *grammar {
	g := &grammar{}
	var alternatives []string
	for _, entry := range entries {
		for _, pattern := range entry.patterns {
			alternatives = append(alternatives, fmt.Sprintf("(%s) =pattern:%d", pattern.expression, len(g.entries)))
			g.entries = append(g.entries, entry)
		}
	}
	var err error
	g.machine, err = wordexp.Compile(wordexp.Grammar{Opening: opening, Body: strings.Join(alternatives, "|"), Closing: closing, Fragments: fragments})
	if err != nil {
		panic(err)
	}
	for _, word := range g.machine.Words {
		sound := spoken.Pronounce(word)
		g.sounds = append(g.sounds, voicedWord{sound.Print(), tolerance(word, sound), word == "of" || word == "in"})
	}
	for _, name := range g.machine.Slots {
		if slotKinds[name].find == nil {
			panic("no slot {" + name + "}")
		}
		g.slots = append(g.slots, slotKinds[name])
	}
	for _, tag := range g.machine.Tags {
		name, argument, _ := strings.Cut(tag, ":")
		if tagActions[name] == nil && cueTags[name] == 0 {
			panic("no tag =" + name)
		}
		g.tags = append(g.tags, tagAction{tagActions[name], argument, cueTags[name]})
	}
	return g
}
