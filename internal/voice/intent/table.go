package intent

import "slices"

// pattern is one wording of a command, as a wordexp expression, and a sentence that it matches.
type pattern struct{ example, expression string }

// entry is one command. The table of them gives the router its patterns, the
// user their help, and the docs their reference.
type entry struct {
	intent   Intent
	does     string
	patterns []pattern
}

type topic struct {
	name    string
	entries []entry
}

var table = []topic{
	{"trading", slices.Concat(orderEntries, positionEntries)},
	{"control", controlEntries},
	{"questions", questionEntries},
	{"advice", adviceEntries},
	{"books", booksEntries},
	{"screen", screenEntries},
	{"alerts", alertEntries},
}

func allEntries() []entry {
	var entries []entry
	for _, topic := range table {
		entries = append(entries, topic.entries...)
	}
	return entries
}
