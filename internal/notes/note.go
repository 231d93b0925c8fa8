// Package notes reads the user's Markdown notes and watches them for saves.
package notes

import (
	"bytes"
	"fmt"

	"outcry/internal/notes/yamldoc"
)

// Note is a Markdown file with optional YAML front matter.
type Note struct {
	Path  string
	Front *yamldoc.Document
	Body  string
	// Text is the whole file.
	Text []byte
}

// Read reads and parses a note.
func Read(path string) (Note, error) {
	text, err := yamldoc.ReadText(path)
	if err != nil {
		return Note{}, err
	}
	return Parse(path, text)
}

// Parse splits text into front matter and body; errors will call it path.
func Parse(path string, text []byte) (Note, error) {
	note := Note{Path: path, Front: &yamldoc.Document{}, Body: string(text), Text: text}
	offset, opened := 0, false
	for line := range bytes.Lines(text) {
		content := string(bytes.TrimRight(line, " \t\n"))
		switch {
		case content == "---" && opened:
			// The opening fence stays, so that line numbers are the file's.
			front, err := yamldoc.Parse(path, text[:offset])
			note.Front, note.Body = front, string(text[offset+len(line):])
			return note, err
		case content == "---":
			opened = true
		case content != "" && !opened:
			return note, nil
		}
		offset += len(line)
	}
	if opened {
		return Note{}, fmt.Errorf(`%s: the front matter has no closing "---"`, path)
	}
	return note, nil
}
