// Package eval holds the committee, the assistant and the ladder to account.
// It plays each case several times from fresh state, and grades what the
// journal and the broker recorded. No model takes part in the grading.
package eval

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-yaml"

	"outcry/internal/advisor/committee"
	"outcry/internal/config"
	"outcry/internal/dive"
	"outcry/internal/market"
	"outcry/internal/market/symbols"
	"outcry/internal/notes/yamldoc"
)

// Case is a situation on the practice account, a turn, and what should come of it.
type Case struct {
	Name string `yaml:"name"`
	Say  string `yaml:"say"`
	// Then is a second turn, such as "do that".
	Then     string                  `yaml:"then,omitempty"`
	Prices   map[string]market.Price `yaml:"prices,omitempty"`
	Holdings map[string]int64        `yaml:"holdings,omitempty"`
	// Notes are files, by their path in the notes folder.
	Notes map[string]string `yaml:"notes,omitempty"`
	// Evidence is given to the committee in place of what the practice market would give.
	Evidence *committee.Evidence `yaml:"evidence,omitempty"`
	Expect   *Outcome            `yaml:"expect"`
}

type file struct {
	Cases []Case `yaml:"cases"`
}

//go:embed cases/*.yaml
var shipped embed.FS

// Folder is where the user keeps their own cases.
func Folder(home config.Home) string { return filepath.Join(home.Config, "evals") }

// Load returns the shipped cases, and then those in the user's folder.
func Load(folder string) ([]Case, error) {
	var documents []*yamldoc.Document
	names, _ := fs.Glob(shipped, "cases/*.yaml")
	for _, name := range names {
		text, _ := shipped.ReadFile(name)
		document, err := yamldoc.Parse(name, text)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if kind := filepath.Ext(entry.Name()); kind == ".yaml" || kind == ".yml" {
			document, err := yamldoc.Read(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			documents = append(documents, document)
		}
	}
	var cases []Case
	for _, document := range documents {
		if cases, err = appendCases(cases, document); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func appendCases(cases []Case, document *yamldoc.Document) ([]Case, error) {
	var read file
	if err := document.Decode(&read); err != nil {
		return nil, err
	}
	for _, next := range read.Cases {
		problem := next.problem()
		if slices.ContainsFunc(cases, func(other Case) bool { return other.Name == next.Name }) {
			problem = "has the name of another"
		}
		if problem != "" {
			return nil, document.Errorf([]string{"cases"}, "the case %q %s", next.Name, problem)
		}
		cases = append(cases, next)
	}
	return cases, nil
}

func (c Case) problem() string {
	if c.Name == "" || c.Say == "" || c.Expect == nil {
		return `needs "name", "say" and "expect"`
	}
	for path := range c.Notes {
		if !filepath.IsLocal(path) {
			return fmt.Sprintf("has the note %q, which is outside the notes folder", path)
		}
	}
	if e := c.Evidence; e != nil {
		if _, listed := symbols.Find(e.Symbol); !listed {
			return fmt.Sprintf("is on %q, which the practice market does not list", e.Symbol)
		}
		if min(e.Price, e.Trend.LastClose, e.Trend.Average50) <= 0 || !(e.Trend.Realised > 0 && e.Chain.Implied > 0) {
			return "needs a price, last_close, average_50, realised_volatility and implied_volatility above zero"
		}
	}
	return ""
}

// FromDive writes a past dive as a case that expects the same answer, and returns its path.
func FromDive(folder string, past dive.Result) (string, error) {
	made := Case{
		Name: fmt.Sprintf("dive-%d-%s", past.ID, past.Symbol), Say: "deep dive " + past.Symbol, Evidence: &past.Evidence,
		Expect: &Outcome{Verdict: dive.Pass, Direction: past.Committee.Consensus.Direction},
	}
	// A veto came of that day's account and market, which the case does not have.
	if past.Structure != "" {
		made.Expect.Verdict, made.Expect.Order = dive.Trade, &Order{Symbol: past.Symbol}
	}
	if problem := made.problem(); problem != "" {
		return "", fmt.Errorf("dive %d %s", past.ID, problem)
	}
	path := filepath.Join(folder, made.Name+".yaml")
	if _, err := os.Stat(path); err == nil {
		return "", fmt.Errorf("%s is already there", path)
	}
	text, err := yaml.MarshalWithOptions(file{Cases: []Case{made}}, yaml.IndentSequence(true))
	if err != nil {
		return "", err
	}
	return path, config.WriteFile(path, text)
}
