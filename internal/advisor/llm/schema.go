package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is the shape of a reply. Ollama enforces the JSON Schema but does not
// show it to the model, so a short sketch of it ends the system prompt.
type Schema struct{ json, sketch string }

// Field is one required key of an object.
type Field struct {
	Name   string
	Schema Schema
}

// Key makes a field.
func Key(name string, schema Schema) Field { return Field{Name: name, Schema: schema} }

// Object has exactly these keys. The model writes them in this order.
func Object(fields ...Field) Schema {
	var names, properties, sketches []string
	for _, field := range fields {
		name := quote(field.Name)
		names = append(names, name)
		properties = append(properties, name+":"+field.Schema.json)
		sketches = append(sketches, name+": "+field.Schema.sketch)
	}
	return Schema{
		json: fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
			strings.Join(properties, ","), strings.Join(names, ",")),
		sketch: "{" + strings.Join(sketches, ", ") + "}",
	}
}

// Enum is one of these words.
func Enum[Word ~string](words ...Word) Schema {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(string(word))
	}
	return Schema{json: `{"enum":[` + strings.Join(quoted, ",") + `]}`, sketch: strings.Join(quoted, "|")}
}

// Text is a string. The grammar closes it at the limit even in mid-word, so a
// caller that shows it to the user checks whether it is that long.
func Text(maxCharacters int) Schema {
	return Schema{json: fmt.Sprintf(`{"type":"string","maxLength":%d}`, maxCharacters), sketch: "text"}
}

// List is an array of limited length.
func List(item Schema, maxItems int) Schema {
	return Schema{json: fmt.Sprintf(`{"type":"array","items":%s,"maxItems":%d}`, item.json, maxItems), sketch: "[" + item.sketch + "]"}
}

// AnyOf is one of several shapes.
func AnyOf(shapes ...Schema) Schema {
	var schemas, sketches []string
	for _, shape := range shapes {
		schemas, sketches = append(schemas, shape.json), append(sketches, shape.sketch)
	}
	return Schema{json: `{"anyOf":[` + strings.Join(schemas, ",") + `]}`, sketch: strings.Join(sketches, "\nor ")}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// ErrBadReply means that a reply was not of the shape asked for.
var ErrBadReply = errors.New("the model's reply was not in the form asked for")

// decode validates first, because some models and servers ignore the schema.
func (s Schema) decode(reply []byte, into any) error {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(s.json), &schema); err != nil {
		return err
	}
	validator, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	var value any
	if json.Unmarshal(reply, &value) != nil || validator.Validate(value) != nil || json.Unmarshal(reply, into) != nil {
		return ErrBadReply
	}
	return nil
}
