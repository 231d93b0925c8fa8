package config

import (
	"fmt"
	"strings"

	"outcry/internal/notes/yamldoc"
)

// Excerpt reads only the lines of a settings file that lie under a path of
// keys, so that a mistake elsewhere in it does not matter.
func Excerpt(file string, path ...string) (*Settings, error) {
	text, err := yamldoc.ReadText(file)
	if err != nil {
		return nil, err
	}
	// The other lines are blanked, so that an error names the right one.
	lines := strings.Split(string(text), "\n")
	var open []heading
	for at, line := range lines {
		content := strings.TrimLeft(line, " \t")
		if content == "" || content[0] == '#' {
			continue
		}
		if key, _, isKey := strings.Cut(content, ":"); isKey {
			indent := len(line) - len(content)
			for len(open) > 0 && open[len(open)-1].indent >= indent {
				open = open[:len(open)-1]
			}
			open = append(open, heading{strings.Trim(key, `"' `), indent})
		}
		if len(open) == 0 || !along(open, path) || len(open) < len(path) && !strings.Contains(content, ":") {
			lines[at] = ""
		}
	}
	user, err := yamldoc.Parse(file, []byte(strings.Join(lines, "\n")))
	if err == nil && !user.Has(path...) {
		err = fmt.Errorf("%s has no %s", file, strings.Join(path, "."))
	}
	return &Settings{user: user}, err
}

type heading struct {
	key    string
	indent int
}

// along reports whether the headings lead towards the path's end, or lie below it.
func along(headings []heading, path []string) bool {
	for depth := range min(len(headings), len(path)) {
		if headings[depth].key != path[depth] {
			return false
		}
	}
	return true
}
