package audit

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	root      = "../.."
	internal  = "outcry/internal/"
	alpacaSDK = "github.com/alpacahq/alpaca-trade-api-go"
)

type listedPackage struct {
	path          string
	imports, deps []string
}

func listPackages(t *testing.T) (packages []listedPackage) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, "./...")
	list.Dir = root
	output, err := list.Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(output)) {
		fields := strings.Split(line, "|")
		packages = append(packages, listedPackage{fields[0], strings.Fields(fields[1]), strings.Fields(fields[2])})
	}
	return packages
}

func under(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

func TestNoPackageReachesWhatItMustNot(t *testing.T) {
	packages := listPackages(t)
	for _, ban := range []struct {
		from, reason string
		to           []string
	}{
		{"trading", "trading is deterministic, so no model is in it", []string{"advisor"}},
		{"advisor", "what talks to a model can neither order nor read what it was not handed", []string{"trading/desk", "store", "market/feed", "config"}},
		{"trading/risk", "the gate is pure", []string{"trading/desk", "store", "market/feed"}},
		{"trading/strategy", "backtests run the live rules, with no desk", []string{"trading/desk", "store", "market/feed"}},
		{"practice", "it must not share the adapter's mistakes", []string{"trading"}},
		{"daemon", "native code may crash, and the daemon holds the stops", []string{"voice/native"}},
	} {
		covered := 0
		for _, p := range packages {
			if !under(p.path, internal+ban.from) {
				continue
			}
			covered++
			for _, banned := range ban.to {
				reaches := slices.ContainsFunc(p.deps, func(dep string) bool { return under(dep, internal+banned) })
				require.False(t, reaches, "%s reaches %s, but %s", p.path, banned, ban.reason)
			}
		}
		require.Positive(t, covered, "no package is under %s", ban.from)
	}
}

func TestOnlyBrokerAndFeedImportTheAlpacaSDK(t *testing.T) {
	var importers []string
	for _, p := range listPackages(t) {
		if slices.ContainsFunc(p.imports, func(path string) bool { return under(path, alpacaSDK) }) {
			importers = append(importers, strings.TrimPrefix(p.path, internal))
		}
	}
	require.ElementsMatch(t, []string{"market/feed", "trading/desk/internal/broker"}, importers)
}
