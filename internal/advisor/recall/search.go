package recall

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"outcry/internal/advisor/llm"
	"outcry/internal/advisor/vet"
)

// Query is one search.
type Query struct {
	Text string
	// Keep, if set, limits the search to the passages that it accepts. It is
	// given the source, and the text with its title and headings.
	Keep  func(source, text string) bool
	Limit int
}

const (
	// maxNewVectors bounds what a search embeds itself while the user waits.
	maxNewVectors = 64
	// fusionOffset is the usual constant of reciprocal rank fusion.
	fusionOffset = 60
)

// Search ranks passages by BM25 and by embeddings, and fuses the two rankings.
// Without the embedding model it goes by words alone, and warns of that.
func (x *Index) Search(ctx context.Context, query Query) (found []Passage, warnings []string) {
	passages, warnings := x.scan()
	if query.Keep != nil {
		passages = slices.DeleteFunc(passages, func(p *Passage) bool { return !query.Keep(p.Source, p.whole()) })
	}
	if len(passages) == 0 {
		return nil, warnings
	}
	fused := map[*Passage]float64{}
	fuse := func(scores map[*Passage]float64) {
		rank(passages, scores)
		for place, passage := range passages[:len(scores)] {
			fused[passage] += 1 / float64(fusionOffset+place)
		}
	}
	fuse(byWords(passages, query.Text))
	nearness, err := x.byMeaning(ctx, passages, query.Text)
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("The notes were searched by their words alone: %v.", err))
	}
	fuse(nearness)
	rank(passages, fused)
	for _, passage := range passages[:min(query.Limit, len(fused))] {
		found = append(found, *passage)
	}
	return found, warnings
}

// rank puts the best first, and those without a score last.
func rank(passages []*Passage, scores map[*Passage]float64) {
	type scored struct {
		passage *Passage
		score   float64
		place   int
	}
	all := make([]scored, len(passages))
	for i, passage := range passages {
		score, has := scores[passage]
		if !has {
			score = math.Inf(-1)
		}
		all[i] = scored{passage, score, i}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.place-b.place) })
	for i := range all {
		passages[i] = all[i].passage
	}
}

func byWords(passages []*Passage, text string) map[*Passage]float64 {
	const saturation, lengthWeight = 1.2, 0.75
	total := 0
	for _, passage := range passages {
		total += passage.length
	}
	meanLength := float64(total) / float64(len(passages))
	scores := map[*Passage]float64{}
	for _, term := range slices.Compact(slices.Sorted(slices.Values(terms(text)))) {
		if slices.Contains(stopWords, term) {
			continue
		}
		holders := slices.DeleteFunc(slices.Clone(passages), func(p *Passage) bool { return p.terms[term] == 0 })
		rarity := math.Log1p((float64(len(passages)-len(holders)) + 0.5) / (float64(len(holders)) + 0.5))
		for _, passage := range holders {
			count := float64(passage.terms[term])
			scores[passage] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*float64(passage.length)/meanLength))
		}
	}
	return scores
}

// In a handful of notes, these are too rare for BM25 to discount.
var stopWords = terms("a about an and are did do does for how i in is it me my notes of on or say the to was what which why with write")

func (x *Index) byMeaning(ctx context.Context, passages []*Passage, text string) (map[*Passage]float64, error) {
	model, err := x.model.Installed(ctx, llm.Embed)
	if err != nil {
		return nil, err
	}
	vectors, err := x.embed(ctx, model, passages, maxNewVectors)
	if err != nil {
		return nil, err
	}
	asked, err := x.model.Embed(ctx, []string{task(model, "search_query: ") + vet.Excerpt(text, maxPassageBytes)})
	if err != nil {
		return nil, err
	}
	scores := make(map[*Passage]float64, len(vectors))
	for passage, vector := range vectors {
		if len(vector) != len(asked[0]) {
			return nil, llm.ErrBadReply
		}
		scores[passage] = float64(blas32.Implementation().Sdot(len(vector), vector, 1, asked[0], 1))
	}
	return scores, nil
}
