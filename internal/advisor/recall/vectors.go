package recall

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"outcry/internal/advisor/llm"
)

const batchSize = 32

// Prepare embeds every passage that is new, so that no search has to.
func (x *Index) Prepare(ctx context.Context) error {
	passages, _ := x.scan()
	if len(passages) == 0 {
		return nil
	}
	model, err := x.model.Installed(ctx, llm.Embed)
	if err != nil {
		return err
	}
	_, err = x.embed(ctx, model, passages, len(passages))
	return err
}

// task is the prefix that Nomic's models are trained to expect.
func task(model llm.Installed, prefix string) string {
	if strings.Contains(model.Name, "nomic") {
		return prefix
	}
	return ""
}

// embed returns the passages' vectors, making at most limit new ones, for the earliest that lack one.
func (x *Index) embed(ctx context.Context, model llm.Installed, passages []*Passage, limit int) (map[*Passage][]float32, error) {
	vectors, missing := x.remembered(model.Digest, passages)
	defer x.remember(model.Digest, vectors)
	key := func(passage *Passage) string {
		sum := sha256.Sum256([]byte(model.Digest + passage.whole()))
		return hex.EncodeToString(sum[:16])
	}
	keys := make([]string, len(missing))
	for i, passage := range missing {
		keys[i] = key(passage)
	}
	shelved, err := x.shelf.Vectors(ctx, keys)
	if err != nil {
		return nil, err
	}
	var unseen []*Passage
	for i, passage := range missing {
		if vector, found := shelved[keys[i]]; found {
			vectors[passage] = vector
		} else if len(unseen) < limit {
			unseen = append(unseen, passage)
		}
	}
	for batch := range slices.Chunk(unseen, batchSize) {
		texts := make([]string, len(batch))
		for i, passage := range batch {
			texts[i] = task(model, "search_document: ") + passage.whole()
		}
		made, err := x.model.Embed(ctx, texts)
		if err != nil {
			return nil, err
		}
		fresh := map[string][]float32{}
		for i, passage := range batch {
			vectors[passage], fresh[key(passage)] = made[i], made[i]
		}
		if err := x.shelf.KeepVectors(ctx, fresh); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (x *Index) remembered(digest string, passages []*Passage) (vectors map[*Passage][]float32, missing []*Passage) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.digest != digest || x.vectors == nil {
		x.digest, x.vectors = digest, map[*Passage][]float32{}
	}
	vectors = make(map[*Passage][]float32, len(passages))
	for _, passage := range passages {
		if vector, found := x.vectors[passage]; found {
			vectors[passage] = vector
		} else {
			missing = append(missing, passage)
		}
	}
	return vectors, missing
}

func (x *Index) remember(digest string, vectors map[*Passage][]float32) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.digest == digest {
		maps.Copy(x.vectors, vectors)
	}
}
