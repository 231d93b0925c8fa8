package yamldoc

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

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
	scalar, isScalar := into.Addr().Interface().(encoding.TextUnmarshaler)
	isSection := into.Kind() == reflect.Struct && !isScalar
	switch {
	case node.Type() == ast.NullType && (isSection || into.Kind() == reflect.String):
		return nil
	case node.Type() == ast.NullType && into.Kind() != reflect.Slice && into.Kind() != reflect.Map:
		return d.at(node, "the value is missing")
	case isSection:
		return d.decodeSection(node, into)
	case isScalar && into.Type() != reflect.TypeFor[time.Time]():
		if err := scalar.UnmarshalText([]byte(node.GetToken().Value)); err != nil {
			return d.at(node, err.Error())
		}
		return nil
	case into.CanInt() && node.Type() == ast.FloatType:
		return d.at(node, fmt.Sprintf("%s is not a whole number", node.GetToken().Value))
	}
	into.SetZero()
	if err := yaml.NodeToValue(node, into.Addr().Interface(), yaml.Strict()); err != nil {
		return d.located(err, node)
	}
	return nil
}

func (d *Document) decodeSection(node ast.Node, into reflect.Value) error {
	if node.Type() != ast.MappingType {
		return d.at(node, `expected indented lines of "key: value"`)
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
