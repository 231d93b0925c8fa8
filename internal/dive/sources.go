package dive

import (
	"fmt"
	"regexp"
	"slices"

	"outcry/internal/advisor/committee"
	"outcry/internal/advisor/recall"
	"outcry/internal/market"
)

const (
	newsFetched = 50
	newsRead    = 4
	newsDays    = 7
	// An article on more companies than this is a round-up.
	maxSubjects = 3
)

// event tells news of a company from the day's running commentary, of which a large one has dozens of items.
var event = regexp.MustCompile(`(?i)\b(earnings|results|eps|guidance|outlook|forecasts?|beats|misses|warns|upgrades?d?|downgrades?d?|` +
	`acqui\w+|merger?s?|takeover|buyout|buyback|offering|dividend|split|lawsuit|sue[sd]|probe|investigat\w+|antitrust|fraud|` +
	`fda|approv\w+|recalls?|bans?|sanctions?|tariffs?|resigns?|steps down|layoffs?|strike|bankrupt\w*|halt\w*|breach|outage|contract|launch\w*|unveils?)\b`)

// sourcesOf is the notes, and then the week's news: events ahead of commentary, and the newest first.
func sourcesOf(passages []recall.Passage, news []market.News, today market.Date) (sources []committee.Source) {
	for _, passage := range passages {
		sources = append(sources, committee.Source{Name: passage.Source, Text: passage.Text})
	}
	var events, commentary []committee.Source
	for _, item := range news {
		day := market.DateOf(item.At)
		source := committee.Source{
			Name: fmt.Sprintf("%s news of %s", item.Source, day.Format("January 2")), Text: item.Headline + ". " + item.Summary,
			Routine: len(item.Symbols) > maxSubjects || !event.MatchString(item.Headline),
		}
		switch {
		case today-day > newsDays:
		case source.Routine:
			commentary = append(commentary, source)
		default:
			events = append(events, source)
		}
	}
	read := slices.Concat(events, commentary)
	return append(sources, read[:min(len(read), newsRead)]...)
}
