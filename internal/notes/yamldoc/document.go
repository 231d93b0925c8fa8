// Package yamldoc reads YAML that people edit, and names the file and line of each mistake.
package yamldoc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits far above any real settings file or note.
const (
	MaxBytes = 1 << 20
	// The parser's time grows with the square of the number of keys.
	maxYAMLBytes = 64 << 10
	maxDepth     = 32
)

// Document is one parsed YAML mapping. The zero value is empty.
type Document struct {
	name string
	root ast.Node
}

var unixLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads a file of at most MaxBytes as text with Unix line ends.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxBytes+1))
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, MaxBytes>>20)
	}
	return []byte(unixLineEnds.Replace(string(text))), err
}

// Read parses a file.
func Read(path string) (*Document, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse parses text, which errors will call name.
func Parse(name string, text []byte) (*Document, error) {
	document := &Document{name: name}
	if len(text) > maxYAMLBytes {
		return nil, fmt.Errorf("%s: the settings are over the limit of %d KiB", name, maxYAMLBytes>>10)
	}
	tokens := lexer.Tokenize(string(text))
	if nesting(tokens) > maxDepth {
		return nil, fmt.Errorf("%s: values are nested more than %d deep", name, maxDepth)
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, document.located(err)
	}
	for _, part := range file.Docs {
		switch {
		case part.Body == nil:
		case document.root != nil:
			return nil, document.at(part.Body, `settings after a second "---" would be ignored`)
		case part.Body.Type() != ast.MappingType:
			return nil, document.at(part.Body, `expected lines of "key: value"`)
		default:
			document.root = part.Body
		}
	}
	return document, nil
}

// nesting counts open brackets, and list dashes on one line.
func nesting(tokens token.Tokens) (deepest int) {
	brackets, dashes := 0, 0
	for _, next := range tokens {
		if next.Prev == nil || next.Prev.Position.Line != next.Position.Line {
			dashes = 0
		}
		switch next.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		}
		deepest = max(deepest, brackets+dashes)
	}
	return deepest
}

func pairs(node ast.Node) []*ast.MappingValueNode {
	if mapping, ok := node.(*ast.MappingNode); ok {
		return mapping.Values
	}
	return nil
}

// find is the deepest pair on the path, and whether that is the path's end.
func (d *Document) find(path []string) (deepest *ast.MappingValueNode, whole bool) {
	node := d.root
next:
	for _, key := range path {
		for _, pair := range pairs(node) {
			if pair.Key.GetToken().Value == key {
				deepest, node = pair, pair.Value
				continue next
			}
		}
		return deepest, false
	}
	return deepest, true
}

func (d *Document) node(path []string) ast.Node {
	switch pair, whole := d.find(path); {
	case !whole:
		return nil
	case pair == nil:
		return d.root
	default:
		return pair.Value
	}
}

// Has reports whether the path of keys exists.
func (d *Document) Has(path ...string) bool { return d.node(path) != nil }

// Keys lists the keys under a path, in file order.
func (d *Document) Keys(path ...string) (keys []string) {
	for _, pair := range pairs(d.node(path)) {
		keys = append(keys, pair.Key.GetToken().Value)
	}
	return keys
}

// Errorf makes an error that points at the line of the path.
func (d *Document) Errorf(path []string, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if pair, _ := d.find(path); pair != nil {
		return d.at(pair.Key, message)
	}
	return fmt.Errorf("%s: %s", d.name, message)
}

func (d *Document) at(node ast.Node, message string) error {
	return fmt.Errorf("%s:%d: %s", d.name, node.GetToken().Position.Line, message)
}

func (d *Document) located(err error) error {
	if positioned, ok := errors.AsType[yaml.Error](err); ok && positioned.GetToken() != nil {
		return fmt.Errorf("%s:%d: %s", d.name, positioned.GetToken().Position.Line, positioned.GetMessage())
	}
	return fmt.Errorf("%s: %w", d.name, err)
}
