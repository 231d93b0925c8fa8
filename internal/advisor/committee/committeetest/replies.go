// Package committeetest scripts the members of the committee, for tests.
package committeetest

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/llm/llmtest"
)

// Replies is each member's reply. In one, $CHOICE and $SOURCE stand for the first that the schema allows.
type Replies map[string]string

// Bullish is a committee that agrees on a rise and fair premium, and trades whenever it may.
func Bullish() Replies { return unanimous(1) }

// Bearish is the same for a fall.
func Bearish() Replies { return unanimous(-1) }

func unanimous(lean int) Replies {
	return Replies{
		committee.Bull:  `{"argument": "Buyers are in control."}`,
		committee.Bear:  `{"argument": "The move is stretched."}`,
		committee.Judge: `{"verdict": "TRADE", "choice": $CHOICE, "thesis": "The evidence agrees."}`,
	}.Leaning(committee.Volatility, 0).Leaning(committee.Setup, lean).Leaning(committee.Catalysts, lean).Leaning(committee.Standing, lean)
}

// With is a copy with one reply changed.
func (r Replies) With(member, reply string) Replies {
	changed := maps.Clone(r)
	changed[member] = reply
	return changed
}

// Leaning has an analyst vote bullish or rich at 1, neutral or fair at 0, and bearish or cheap at -1.
func (r Replies) Leaning(member string, lean int) Replies {
	words, source := []string{"bad", "neither", "good"}, ""
	switch member {
	case committee.Volatility:
		words = []string{"cheap", "fair", "expensive"}
	case committee.Setup:
		words = []string{"down", "sideways", "up"}
	case committee.Catalysts:
		source = `, "source": $SOURCE`
	}
	return r.With(member, fmt.Sprintf(`{"reason": "So the facts say.", "vote": ~%q%s}`, words[lean+1], source))
}

var (
	firstOption  = regexp.MustCompile(`"(?:choice|source)": ("[^"]*")`)
	votesAllowed = regexp.MustCompile(`"vote": ("\w+")[^,]*`)
	voteWanted   = regexp.MustCompile(`~"\w+"`)
)

// Script is for llmtest.New. It also passes the check that warms a model.
func (r Replies) Script(system, _ string) llmtest.Reply {
	reply, known := r[Member(system)]
	if !known {
		return llmtest.Reply{Text: `{"ready": "yes"}`}
	}
	// Like the grammar, it falls back on the first vote allowed when its own is not.
	if allowed := votesAllowed.FindStringSubmatch(system); allowed != nil {
		reply = voteWanted.ReplaceAllStringFunc(reply, func(wanted string) string {
			if wanted = wanted[1:]; strings.Contains(allowed[0], wanted) {
				return wanted
			}
			return allowed[1]
		})
	}
	if first := firstOption.FindStringSubmatch(system); first != nil {
		reply = strings.NewReplacer("$CHOICE", first[1], "$SOURCE", first[1]).Replace(reply)
	} else if strings.Contains(reply, "$CHOICE") {
		reply = `{"verdict": "PASS", "thesis": "Nothing suits."}`
	}
	return llmtest.Reply{Text: reply}
}

// Member tells from a system prompt who is being asked.
func Member(system string) string {
	for member, mark := range map[string]string{
		committee.Volatility: "implied volatility", committee.Setup: "option chain", committee.Catalysts: "notes and news",
		committee.Standing: "owner's thesis", committee.Bull: "the bull", committee.Bear: "the bear", committee.Judge: "the judge",
	} {
		if strings.Contains(system, mark) && strings.Contains(system, "committee") {
			return member
		}
	}
	return ""
}
