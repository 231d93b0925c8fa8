package bench

import (
	"slices"
	"strings"

	"outcry/internal/voice"
	"outcry/internal/voice/intent"
	"outcry/internal/voice/intent/corpus"
)

// Accuracy is how a set of takes was understood.
type Accuracy struct {
	Commands int `json:"commands"`
	// Right counts those with exactly the intent and slots that were spoken.
	Right int `json:"right"`
	// DifferentOrders counts those that became a trade other than the one spoken.
	DifferentOrders int    `json:"different_orders"`
	WrongConfirms   int    `json:"wrong_confirms"`
	Misses          []Miss `json:"misses"`
}

// Miss is a command that was not understood exactly.
type Miss struct {
	Spoken string           `json:"spoken"`
	Heard  string           `json:"heard"`
	Routed []intent.Command `json:"routed"`
}

func (a Accuracy) percent(count int) float64 {
	return 100 * float64(count) / float64(max(1, a.Commands))
}

var trades = []intent.Intent{intent.Order, intent.Close, intent.CloseAll, intent.Roll}

// Listener hears recordings and routes them.
type Listener struct {
	*voice.Transcriber
	Router *intent.Router
}

// Commands is what a recording asks for, and all the text in it.
func (l Listener) Commands(samples []float32) (commands []intent.Command, text string, err error) {
	route := func(text string) intent.Command { return l.Router.Route(text, corpus.Now) }
	heard, err := l.Hear(samples)
	for _, transcript := range heard {
		text = strings.TrimSpace(text + " " + transcript.Text)
		if command := transcript.Qualify(route(transcript.Text), route); command.Intent != intent.None {
			commands = append(commands, command)
		}
	}
	return commands, text, err
}

// Score plays each take, in the noise if there is any.
func (l Listener) Score(studio *Studio, takes []Take, noise []float32) (Accuracy, error) {
	score := Accuracy{Misses: []Miss{}}
	for n, take := range takes {
		speech, err := studio.Perform(take)
		if err != nil {
			return score, err
		}
		commands, text, err := l.Commands(inRoom(speech, noise, n*7*Rate/3))
		if err != nil {
			return score, err
		}
		score.add(take, text, commands)
	}
	return score, nil
}

func (a *Accuracy) add(take Take, text string, commands []intent.Command) {
	a.Commands++
	if len(commands) == 1 && take.Matches(commands[0]) {
		a.Right++
		return
	}
	a.Misses = append(a.Misses, Miss{take.Spoken, text, commands})
	became := func(wanted ...intent.Intent) bool {
		return slices.ContainsFunc(commands, func(c intent.Command) bool { return slices.Contains(wanted, c.Intent) && !take.Matches(c) })
	}
	if became(trades...) {
		a.DifferentOrders++
	}
	if became(intent.Confirm) {
		a.WrongConfirms++
	}
}
