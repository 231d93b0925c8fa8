package yamldoc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// Set returns text with the value at a path of keys replaced or added. Every
// other line, and so every comment on one, stays as the user wrote it.
func Set(name string, text []byte, value any, path ...string) ([]byte, error) {
	document, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	flow, err := yaml.MarshalWithOptions(value, yaml.Flow(true))
	if err != nil {
		return nil, err
	}
	edited := document.splice(string(text), strings.TrimSpace(string(flow)), path)
	if !differsOnlyAt(text, edited, flow, path) {
		return nil, document.Errorf(path, "cannot rewrite %s as it is laid out; set it by hand", strings.Join(path, "."))
	}
	return edited, nil
}

func (d *Document) splice(text, value string, path []string) []byte {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if text == "" {
		lines = nil
	}
	known := len(path)
	for known > 0 && !d.Has(path[:known]...) {
		known--
	}
	from, to, indent := len(lines), len(lines), 0
	if pair, _ := d.find(path[:known]); pair != nil {
		from, indent = place(pair)
		from = min(from, len(lines)-1)
		to = blockEnd(lines, from, indent)
		switch children := pairs(pair.Value); {
		case known == len(path):
			known--
		case len(children) > 0:
			_, indent = place(children[0])
			from = to
		default:
			known-- // An empty section is written again, with its first key.
		}
	}
	var added []string
	for depth, key := range path[known:] {
		written, _ := yaml.Marshal(key)
		added = append(added, fmt.Sprintf("%*s%s:", indent+2*depth, "", strings.TrimSpace(string(written))))
	}
	added[len(added)-1] += " " + value
	return []byte(strings.Join(slices.Replace(lines, from, to, added...), "\n") + "\n")
}

func place(pair *ast.MappingValueNode) (line, indent int) {
	position := pair.Key.GetToken().Position
	return position.Line - 1, position.Column - 1
}

// blockEnd is the line after the last one that belongs to the key on line first.
func blockEnd(lines []string, first, indent int) int {
	end := first + 1
	for at := end; at < len(lines); at++ {
		content := strings.TrimLeft(lines[at], " ")
		depth := len(lines[at]) - len(content)
		switch {
		case content == "" || content[0] == '#':
		case depth > indent || depth == indent && strings.HasPrefix(content, "- "):
			end = at + 1
		default:
			return end
		}
	}
	return end
}

// differsOnlyAt checks an edit by meaning, so that a layout which splice
// misreads is refused and never saved.
func differsOnlyAt(before, after, value []byte, path []string) bool {
	wanted, got := map[string]any{}, map[string]any{}
	var leaf any
	if yaml.Unmarshal(before, &wanted) != nil || yaml.Unmarshal(after, &got) != nil || yaml.Unmarshal(value, &leaf) != nil {
		return false
	}
	return reflect.DeepEqual(withValue(wanted, path, leaf), got)
}

func withValue(tree any, path []string, leaf any) any {
	if len(path) == 0 {
		return leaf
	}
	section, _ := tree.(map[string]any)
	if section == nil {
		section = map[string]any{}
	}
	section[path[0]] = withValue(section[path[0]], path[1:], leaf)
	return section
}
