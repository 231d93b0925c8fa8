package yamldoc

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

const expectedPairs = `expected indented lines of "key: value"`

// Decode lays the values under a path over those already in into. Structs
// merge field by field, by their yaml tags; lists and maps are replaced whole.
// An unknown key is an error, and so is a key left without a value, since a
// half-typed limit must not read as zero.
func (d *Document) Decode(into any, path ...string) error {
	node := d.node(path)
	if node == nil {
		return nil
	}
	return d.decode(node, reflect.ValueOf(into).Elem())
}

func (d *Document) decode(node ast.Node, into reflect.Value) error {
	_, isText := into.Addr().Interface().(encoding.TextUnmarshaler)
	kind, empty := into.Kind(), node.Type() == ast.NullType
	switch {
	case node.Type() == ast.AnchorType || node.Type() == ast.AliasType || node.Type() == ast.TagType:
		return d.at(node, "YAML anchors, aliases and tags are not read; put text that starts with &, * or ! in quotes")
	case kind == reflect.Pointer:
		// The old value is copied, since defaults may share it.
		fresh := reflect.New(into.Type().Elem())
		if !into.IsNil() {
			fresh.Elem().Set(into.Elem())
		}
		into.Set(fresh)
		return d.decode(node, fresh.Elem())
	case empty && (kind == reflect.String || kind == reflect.Struct && !isText):
		return nil
	case empty && (kind == reflect.Slice || kind == reflect.Map):
		into.SetZero()
		return nil
	case empty:
		return d.at(node, "the value is missing")
	case isText:
		return d.decodeScalar(node, into)
	case kind == reflect.Struct:
		return d.decodeSection(node, into)
	case kind == reflect.Slice:
		return d.decodeList(node, into)
	case kind == reflect.Map:
		return d.decodeMap(node, into)
	default:
		return d.decodeScalar(node, into)
	}
}

func (d *Document) decodeList(node ast.Node, into reflect.Value) error {
	list, isList := node.(*ast.SequenceNode)
	if !isList {
		return d.at(node, "expected a list, such as [A, B]")
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list.Values), len(list.Values)))
	for at, item := range list.Values {
		if err := d.decode(item, into.Index(at)); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) decodeMap(node ast.Node, into reflect.Value) error {
	if node.Type() != ast.MappingType {
		return d.at(node, expectedPairs)
	}
	into.Set(reflect.MakeMap(into.Type()))
	for _, pair := range pairs(node) {
		key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		if err := cmp.Or(d.decodeScalar(pair.Key, key), d.decode(pair.Value, value)); err != nil {
			return err
		}
		into.SetMapIndex(key, value)
	}
	return nil
}

func (d *Document) decodeSection(node ast.Node, into reflect.Value) error {
	if node.Type() != ast.MappingType {
		return d.at(node, expectedPairs)
	}
	fields := reflect.VisibleFields(into.Type())
	for _, pair := range pairs(node) {
		key := pair.Key.GetToken().Value
		at := slices.IndexFunc(fields, func(field reflect.StructField) bool {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			return name == key && name != ""
		})
		if at < 0 {
			return d.at(pair.Key, fmt.Sprintf("unknown key %q", key))
		}
		if err := d.decode(pair.Value, into.FieldByIndex(fields[at].Index)); err != nil {
			return err
		}
	}
	return nil
}

// KeyError is what a Validate method returns to blame one key, written with
// dots from the value's own level: "exit.stop".
type KeyError struct{ Key, Problem string }

func (e KeyError) Error() string { return e.Key + " " + e.Problem }

// Validate calls the value's method Validate() error, if it has one, and points the error at its line.
func (d *Document) Validate(value any, path ...string) error {
	validator, ok := value.(interface{ Validate() error })
	if !ok {
		return nil
	}
	err := validator.Validate()
	if err == nil {
		return nil
	}
	if blamed, ok := errors.AsType[KeyError](err); ok {
		path = slices.Concat(path, strings.Split(blamed.Key, "."))
	}
	return d.Errorf(path, "%v", err)
}
