package committee

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// Key is the same for two sittings that should reach the same verdict: the same
// day, evidence in the same buckets, and the same notes, prompts and models.
// The menu is unpriced, since prices and the gate are always fresh.
func Key(e Evidence, menu []Candidate, digests ...string) string {
	// Steps of three daily deviations, centred on the last close, leave an ordinary day in one bucket.
	step := 3 * math.Max(e.Trend.Realised/math.Sqrt(252), 0.005)
	parts := []any{
		e.Symbol, e.Date, int(math.Round(e.move() / step)), e.regime().Stance,
		e.impliedBand(), e.averageBand(), e.liquidityBand(), e.interestBand(), e.skewBand(),
		e.Earnings, slices.DeleteFunc(e.sources(), func(s Source) bool { return s.Routine }),
		e.Thesis, e.reflection(), menu, prompts(), digests,
	}
	text, _ := json.Marshal(parts)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// prompts renders every request on blank evidence, so that any change of wording, schema or limit changes the key.
func prompts() string {
	blank := Evidence{Sources: []Source{{}}, Thesis: &Thesis{}}
	return fmt.Sprint(blank.analysts(), blank.advocate(Bull, Bullish, nil), blank.advocate(Bear, Bearish, nil), blank.judge(Verdict{Offered: []Candidate{{}}}), ballots)
}
