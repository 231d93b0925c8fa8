package intent_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"outcry/internal/market"
	"outcry/internal/voice/intent/corpus"
)

func madeUpWord(random *rand.Rand, letters int) string {
	word := make([]byte, letters)
	for at := range word {
		word[at] = byte('a' + random.IntN(26))
	}
	return string(word)
}

// mishear changes one letter of a sentence, which sends it down the slow path of repair.
func mishear(random *rand.Rand, sentence string) string {
	at := random.IntN(len(sentence))
	return sentence[:at] + madeUpWord(random, 1) + sentence[at+1:]
}

// BenchmarkRoute times each line by itself, with 13,000 symbols loaded.
func BenchmarkRoute(b *testing.B) {
	random := rand.New(rand.NewPCG(3, 3))
	assets := map[string]market.Asset{}
	for len(assets) < 13000 {
		symbol := strings.ToUpper(madeUpWord(random, 2+random.IntN(3)))
		assets[symbol] = market.Asset{Symbol: symbol, Name: fmt.Sprintf("%s %s, Inc. Common Stock", madeUpWord(random, 7), madeUpWord(random, 9))}
	}
	router := newRouter()
	router.SetAssets(slices.Collect(maps.Values(assets)))

	var commands, misheard []string
	for _, line := range corpus.Commands() {
		commands, misheard = append(commands, line.Spoken), append(misheard, mishear(random, line.Spoken))
	}
	for _, kind := range []struct {
		name  string
		lines []string
	}{{"commands", commands}, {"misheard", misheard}, {"talk", corpus.MarketTalk(15 * time.Minute)}} {
		b.Run(kind.name, func(b *testing.B) {
			b.ReportAllocs()
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				router.Route(kind.lines[len(times)%len(kind.lines)], corpus.Now)
				times = append(times, time.Since(start))
			}
			// Each line's best time shows the router without the machine's other work.
			best := slices.Clone(times[:min(len(times), len(kind.lines))])
			for at, took := range times {
				best[at%len(best)] = min(best[at%len(best)], took)
			}
			slices.Sort(best)
			b.ReportMetric(float64(best[len(best)*99/100])/1e3, "undisturbed-p99-us")
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2])/1e3, "p50-us")
			b.ReportMetric(float64(times[len(times)*99/100])/1e3, "p99-us")
		})
	}
}
