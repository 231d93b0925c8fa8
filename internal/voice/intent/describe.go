package intent

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Fields is the slots by their JSON names, with the quotes left off strings.
func (s Slots) Fields() map[string]string {
	var raw map[string]json.RawMessage
	encoded, _ := json.Marshal(s)
	_ = json.Unmarshal(encoded, &raw)
	fields := make(map[string]string, len(raw))
	for name, value := range raw {
		fields[name] = strings.Trim(string(value), `"`)
	}
	return fields
}

// String is the command on one line: "order quantity=2 side=buy symbol=NVDA".
func (c Command) String() string {
	parts := []string{string(c.Intent)}
	fields := c.Fields()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		parts = append(parts, name+"="+fields[name])
	}
	if c.Guessed {
		parts = append(parts, "(guessed)")
	}
	switch {
	case c.Intent == Clarify:
		parts = append(parts, "asks: "+c.Question)
	case c.Reason != "":
		parts = append(parts, "says: "+c.Reason)
	case c.Readings != nil:
		parts = append(parts, "(the market settles: "+whichOf(c.Readings)+")")
	}
	return strings.Join(parts, " ")
}
