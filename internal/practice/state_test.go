package practice_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
)

func (r *rig) ledgerText() string {
	text, err := json.Marshal(r.Ledger())
	require.NoError(r.t, err)
	return string(text)
}

func TestAnAccountThatWasNeverClosedResumesEvenMidWrite(t *testing.T) {
	options := practice.Options{StateFile: filepath.Join(t.TempDir(), "account", "broker.jsonl"), Settings: practice.Settings{Seed: 7}}
	r := newRig(t, options)
	abandoned := r.Broker
	r.place("buy 2 %s sell %s", call135, call140)
	require.NoError(t, r.Advance(26*time.Hour))
	r.setPrice(150)
	r.place("buy 5 NVDA limit_price=120 client_order_id=resting")
	before := r.ledgerText()
	saved, err := os.ReadFile(options.StateFile)
	require.NoError(t, err)
	require.NoError(t, abandoned.Close())

	options.Seed, options.Cash = 8, market.Dollar
	require.NoError(t, os.WriteFile(options.StateFile, append(saved, `{"account":{"ca`...), 0o600))
	r.open(options)
	require.Equal(t, before, r.ledgerText())
	_, text := r.call(http.MethodPost, "/v2/orders", body("buy 1 F client_order_id=resting"))
	require.Contains(t, text, "must be unique")
	r.setPrice(110)
	require.EqualValues(t, 5, r.held("NVDA"))

	before = r.ledgerText()
	require.NoError(t, r.Close())
	r.open(options)
	require.Equal(t, before, r.ledgerText())
	require.NoError(t, r.Close())
}

// TestEveryAcknowledgedOrderSurvivesSIGKILL runs itself as a child that trades until it is killed.
func TestEveryAcknowledgedOrderSurvivesSIGKILL(t *testing.T) {
	const variable = "OUTCRY_TEST_PRACTICE_FILE"
	if path := os.Getenv(variable); path != "" {
		for r := newRig(t, practice.Options{StateFile: path}); ; {
			fmt.Println(r.place("buy 0.01 F")().ID)
		}
	}
	path := filepath.Join(t.TempDir(), "broker.jsonl")
	for round := range 5 {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
		child.Env = append(os.Environ(), variable+"="+path)
		output, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		var acknowledged []string
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if acknowledged = append(acknowledged, lines.Text()); len(acknowledged) == 3+round {
				require.NoError(t, child.Process.Kill())
			}
		}
		require.ErrorContains(t, child.Wait(), "killed")

		r := newRig(t, practice.Options{StateFile: path})
		for _, id := range acknowledged {
			status, _ := r.call(http.MethodGet, "/v2/orders/"+id, "")
			require.Equal(t, http.StatusOK, status, id)
		}
		require.Equal(t, decimal.New(int64(len(r.Ledger().Orders)), -2).String(), r.Ledger().Held("F").String())
		require.NoError(t, r.Close())
	}
}

func TestADamagedStateFileIsReportedAndLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "broker.jsonl")
	for _, text := range []string{"{}\n", "junk", "null\n", `{"account":{},"orders":[null]}`} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := practice.Open(practice.Options{StateFile: path})
		require.ErrorContains(t, err, "line 1 is damaged", text)
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, text, string(kept))
	}
}

func TestAnOrderThatCannotBeSavedIsNotAcknowledged(t *testing.T) {
	r := newRig(t, practice.Options{StateFile: filepath.Join(t.TempDir(), "broker.jsonl")})
	require.NoError(t, r.Close())
	status, _ := r.call(http.MethodPost, "/v2/orders", body("buy 1 NVDA"))
	require.Equal(t, http.StatusInternalServerError, status)
	require.NotNil(t, r.accountField("equity"), "reads go on")
}

func anyStep(t *rapid.T) func(*rig) {
	symbol := rapid.SampledFrom([]string{"NVDA", call135, call140, put125, put130})
	side, count := rapid.SampledFrom([]string{"buy", "sell"}), rapid.IntRange(1, 4).Draw(t, "count")
	first := symbol.Draw(t, "symbol")
	order := fmt.Sprint(side.Draw(t, "side"), " ", count*100/int(market.Multiplier(first)), " ", first)
	switch rapid.IntRange(0, 8).Draw(t, "kind") {
	case 0:
		return func(r *rig) { r.now = r.now.Add(time.Duration(count*count*count) * 97 * time.Minute) }
	case 1:
		return func(r *rig) { r.setPrice(float64(110 + 10*count)) }
	case 2:
		return func(r *rig) { _ = r.Assign(first, 1) }
	case 3, 4:
		order += " " + side.Draw(t, "side") + " " + symbol.Draw(t, "symbol")
	case 5, 6:
		order += fmt.Sprint(" time_in_force=gtc limit_price=", count)
	}
	return func(r *rig) { r.call(http.MethodPost, "/v2/orders", body(order)) }
}

func TestAnyHistoryAddsUpAndReplays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := practice.Options{Settings: practice.Settings{Seed: rapid.Uint64().Draw(t, "seed"), FollowCalendar: rapid.Bool().Draw(t, "calendar"), PartialFills: 0.5}}
		r, twin := newRig(t, options), newRig(t, options)
		for range 40 {
			step := anyStep(t)
			step(r)
			step(twin)
		}
		require.Equal(t, twin.ledgerText(), r.ledgerText())

		ledger := r.Ledger()
		cash, held, filled := decimal.NewFromInt(100_000), map[string]decimal.Decimal{}, map[string]decimal.Decimal{}
		for _, line := range ledger.Activities {
			cash, held[line.Symbol], filled[line.OrderID] = cash.Add(line.Amount), held[line.Symbol].Add(line.Quantity), filled[line.OrderID].Add(line.Quantity.Abs())
		}
		require.Equal(t, cash.String(), ledger.Cash.String())
		for symbol, quantity := range held {
			require.Equal(t, quantity.String(), ledger.Held(symbol).String())
		}
		for _, order := range ledger.Orders {
			require.Equal(t, order.Filled.IntPart()*int64(len(order.Legs)), filled[order.ID].IntPart())
			require.Equal(t, order.Filled.Equal(order.Quantity), order.Status == market.StatusFilled)
			if order.Type == market.LimitOrder && order.Filled.IsPositive() {
				require.LessOrEqual(t, order.LegPrices[0]*market.Price(order.Legs[0].Side.Sign()), order.Limit)
			}
		}
	})
}

func FuzzRequests(f *testing.F) {
	f.Add(body("buy 1 "+call135+" sell "+call140+" limit_price=2"), "symbols=NVDA&timeframe=1Day&start=2026-12-01&limit=3")
	f.Add(body("sell 1.5 NVDA stop_price=2"), "underlying_symbols=F&symbols="+call140+"&page_token=2&expiration_date_lte=2027-02-01")
	f.Fuzz(func(t *testing.T, order, query string) {
		r := newRig(t, practice.Options{Strikes: 2})
		status, _ := r.call(http.MethodPost, "/v2/orders", order)
		require.Equal(t, status == http.StatusOK, len(r.Ledger().Orders) == 1)
		client := &http.Client{Transport: feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
			request.URL.RawQuery = query
			return r.Endpoint().Exchange(request)
		})}
		for _, path := range []string{
			"/v2/orders", "/v2/account/activities", "/v2/options/contracts", "/v2/stocks/bars", "/v1beta1/options/bars",
			"/v1beta1/options/snapshots", "/v1beta1/options/snapshots/F", "/v1beta1/news", "/v1/corporate-actions",
		} {
			if err := feed.GetJSON(client, r.Endpoint().DataURL+path, nil, new(any)); err != nil {
				require.ErrorContains(t, err, "answered 400")
			}
		}
	})
}
