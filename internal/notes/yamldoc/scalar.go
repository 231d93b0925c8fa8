package yamldoc

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// decodeScalar reads the text as it was typed, by the type that is wanted.
// YAML's own guesses would make 010 eight and the ticker TRUE a boolean.
func (d *Document) decodeScalar(node ast.Node, into reflect.Value) error {
	if into.Kind() == reflect.Interface {
		if err := yaml.NodeToValue(node, into.Addr().Interface()); err != nil {
			return d.located(err)
		}
		return nil
	}
	if _, isScalar := node.(ast.ScalarNode); !isScalar {
		return d.at(node, "expected one value")
	}
	text := node.GetToken().Value
	if block, isBlock := node.(*ast.LiteralNode); isBlock {
		text = block.Value.Value
	}
	if err := setScalar(into, text); err != nil {
		return d.at(node, err.Error())
	}
	return nil
}

var truthValues = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func setScalar(into reflect.Value, text string) error {
	switch target := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	case *time.Duration:
		length, err := time.ParseDuration(text)
		*target = length
		return expect(err == nil, text, "a length of time like 600ms, 30s or 2h")
	}
	switch {
	case into.Kind() == reflect.String:
		into.SetString(text)
		return nil
	case into.Kind() == reflect.Bool:
		truth, known := truthValues[strings.ToLower(text)]
		into.SetBool(truth)
		return expect(known, text, "true or false")
	case into.CanInt():
		number, err := strconv.ParseInt(text, 10, into.Type().Bits())
		into.SetInt(number)
		return expect(err == nil, text, "a whole number")
	case into.CanUint():
		number, err := strconv.ParseUint(text, 10, into.Type().Bits())
		into.SetUint(number)
		return expect(err == nil, text, "a whole number of zero or more")
	default:
		number, err := strconv.ParseFloat(text, into.Type().Bits())
		into.SetFloat(number)
		return expect(err == nil && !math.IsNaN(number) && !math.IsInf(number, 0), text, "a number")
	}
}

func expect(holds bool, text, wanted string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("%s is not %s", text, wanted)
}
