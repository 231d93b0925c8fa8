package notes

import (
	"bytes"
	"slices"

	"outcry/internal/notes/yamldoc"
)

// WithValue is the note's text with one value of its front matter replaced or added.
func (n Note) WithValue(value any, path ...string) ([]byte, error) {
	fenced := n.Text[:len(n.Text)-len(n.Body)]
	if len(fenced) == 0 {
		fenced = []byte("---\n---\n")
	}
	closing := bytes.LastIndex(fenced, []byte("---"))
	front, err := yamldoc.Set(n.Path, fenced[:closing], value, path...)
	return slices.Concat(front, fenced[closing:], []byte(n.Body)), err
}
