package feed_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
)

const call140 = "NVDA270115C00140000"

var monday = market.NewDate(2027, time.January, 4)

type rig struct {
	*feed.Feed
	market *practice.Broker
	mutex  sync.Mutex
	calls  []time.Time
	// canned replaces the reply for paths that hold its key.
	canned map[string]string
}

func newRig(t *testing.T, metered bool) *rig {
	simulated, err := practice.Open(practice.Options{Now: func() time.Time { return monday.At(10, 0) }})
	require.NoError(t, err)
	r, endpoint := &rig{market: simulated}, simulated.Endpoint()
	endpoint.Unmetered = !metered
	endpoint.Transport = feed.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.calls = append(r.calls, time.Now())
		for part, body := range r.canned {
			if strings.Contains(request.URL.Path, part) {
				return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
			}
		}
		return simulated.RoundTrip(request)
	})
	r.Feed = must(feed.New(endpoint))
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestQuotesMixStocksAndOptionsAndLeaveOutTheUnknown(t *testing.T) {
	r := newRig(t, false)
	quotes := must(r.Quotes([]string{"NVDA", call140, "BRK.B", "ZZZZ", "NVDA270115C00140010", "a,b&feed=x", ""}))
	require.Len(t, quotes, 3)
	require.Equal(t, 135*market.Dollar, quotes["NVDA"].Mid())
	require.True(t, quotes[call140].TwoSided() && !quotes[call140].Indicative)
	require.True(t, quotes[call140].At.Equal(monday.At(10, 0)))
}

func TestStockQuotesSurviveAFailureOfOptionQuotes(t *testing.T) {
	r := newRig(t, false)
	r.canned = map[string]string{"/options/": "null"}
	quotes, err := r.Quotes([]string{"NVDA", call140})
	require.ErrorIs(t, err, feed.ErrGarbled)
	require.Contains(t, quotes, "NVDA")
}

func TestALongChainIsPagedOrderedAndListed(t *testing.T) {
	r := newRig(t, false)
	chain := must(r.Chain("SPY", monday, monday+400))
	require.Greater(t, len(chain.Options), 2000)
	require.True(t, slices.IsSortedFunc(chain.Options, func(a, b market.Option) int {
		return cmp.Or(cmp.Compare(a.Expiry, b.Expiry), cmp.Compare(a.Right, b.Right), cmp.Compare(a.Strike, b.Strike))
	}))
	var symbols []string
	for _, option := range chain.Options {
		require.True(t, option.PennyProgram && option.OpenInterest > 0, option)
		require.Equal(t, option.Expiry == monday || option.Bid == 0, option.Greeks == nil, option)
		symbols = append(symbols, option.Symbol())
	}
	require.Len(t, must(r.Quotes(symbols[:250])), 250)
	slices.Reverse(symbols)
	slices.Reverse(chain.Options)
	require.Equal(t, chain.Options[:250], must(r.Options(symbols[:250])))

	_, err := r.Chain("ZZZZ", monday, monday+30)
	require.ErrorContains(t, err, "no quote for ZZZZ")
}

func TestOpenInterestIsReadOnceADay(t *testing.T) {
	r := newRig(t, false)
	callsFor := func() int {
		r.calls = nil
		require.Positive(t, must(r.Options([]string{call140}))[0].OpenInterest)
		return len(r.calls)
	}
	require.Equal(t, []int{2, 1}, []int{callsFor(), callsFor()})
	require.NoError(t, r.market.Advance(24*time.Hour))
	require.Equal(t, 2, callsFor())
}

func TestAnAdjustedContractIsLeftOutOfTheChainButCanBeRead(t *testing.T) {
	r := newRig(t, false)
	r.canned = map[string]string{"/snapshots": `{"snapshots":{"XOM2270115P00280000":{"latestQuote":{"bp":1,"ap":2}}}}`}
	require.Empty(t, must(r.Chain("XOM", monday, monday+30)).Options)
	held := must(r.Options([]string{"XOM2270115P00280000"}))[0]
	require.Equal(t, "XOM", held.Underlying())
	require.EqualValues(t, -1, held.OpenInterest)
}

func TestThePlanIsDetectedAndALapseNoticed(t *testing.T) {
	r := newRig(t, false)
	require.Equal(t, "stock quotes from all exchanges, real option quotes", must(r.Detect()).String())

	r.market.SetIndicative(true)
	quotes := must(r.Quotes([]string{"NVDA", call140}))
	require.True(t, quotes[call140].Indicative && !quotes["NVDA"].Indicative)
	require.True(t, must(r.Options([]string{call140}))[0].Indicative)
	require.NotEmpty(t, must(r.Bars("NVDA", feed.Hourly, monday.At(0, 0), monday.At(10, 0))), "the last 15 minutes are beyond the plan")
	require.Equal(t, feed.Plan{Stocks: "iex", Options: "indicative"}, must(r.Detect()))

	r.market.SetIndicative(false)
	require.False(t, must(r.Detect()).Indicative())
	require.False(t, must(r.Quotes([]string{call140}))[call140].Indicative)
}

func TestAPassingRefusalOfThePaidFeedRightsItself(t *testing.T) {
	r := newRig(t, false)
	r.market.SetIndicative(true)
	must(r.Detect())
	r.market.SetIndicative(false)
	for calls := 0; must(r.Quotes([]string{call140}))[call140].Indicative; calls++ {
		require.Less(t, calls, 1000)
	}
}

func TestOtherCallsCannotStarveQuotesOrPassTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, true)
		r.market.SetIndicative(true)
		var greedy sync.WaitGroup
		for range 4 {
			greedy.Go(func() {
				for range 40 {
					must(r.Dividends("KO", monday, monday+1))
				}
			})
		}
		for range 200 {
			began := time.Now()
			must(r.Quotes([]string{"NVDA", call140}))
			require.Zero(t, time.Since(began))
			<-time.After(time.Second)
		}
		greedy.Wait()
		for range 400 {
			must(r.Quotes([]string{"NVDA"}))
		}
		for at := 200; at < len(r.calls); at++ {
			require.Greater(t, r.calls[at].Sub(r.calls[at-200]), time.Minute)
		}
	})
}

func TestBarsArePagedAndEndAtTheQuote(t *testing.T) {
	r := newRig(t, false)
	minutes := must(r.Bars("NVDA", feed.Minutes(1), monday.AddDays(-60).At(0, 0), time.Time{}))
	require.Greater(t, len(minutes), 10000)
	for at, bar := range minutes[1:] {
		require.True(t, bar.Time.After(minutes[at].Time) && bar.Low <= min(bar.Open, bar.Close) && bar.High >= max(bar.Open, bar.Close), bar)
	}
	require.Equal(t, 135*market.Dollar, minutes[len(minutes)-1].Close)

	const neverListed = "NVDA270113C00140000"
	bars := must(r.OptionBars([]string{call140, neverListed}, feed.Daily, monday.AddDays(-9).At(0, 0), time.Time{}))
	require.Len(t, bars, 1)
	require.Equal(t, must(r.Quotes([]string{call140}))[call140].Mid().Round(market.Cent), bars[call140][len(bars[call140])-1].Close)
}

func TestOnlyBarsAreAdjustedForASplit(t *testing.T) {
	r := newRig(t, false)
	require.NoError(t, r.market.Split("NVDA", 4))
	from := monday.AddDays(-9).At(0, 0)
	require.Equal(t, must(r.RawBars("NVDA", feed.Daily, from, time.Time{}))[0].Close/4, must(r.Bars("NVDA", feed.Daily, from, time.Time{}))[0].Close)
}

func TestADividendIsFoundByItsExDateThoughFiledByPayment(t *testing.T) {
	r := newRig(t, false)
	year := must(r.Dividends("KO", monday, monday+364))
	require.Len(t, year, 4)
	require.Equal(t, year[1:2], must(r.Dividends("KO", year[1].ExDate, year[1].ExDate)))
	require.Empty(t, must(r.Dividends("TSLA", monday, monday+364)))
}

func TestNewsIsNewestFirstAndPlainText(t *testing.T) {
	r := newRig(t, false)
	news := must(r.News("NVDA", 55))
	require.Len(t, news, 55)
	require.True(t, news[0].At.After(news[54].At))
	r.canned = map[string]string{"/news": `{"news":[{"id":7,"headline":"AT&amp;T&#39;s day"}]}`}
	require.Equal(t, "AT&T's day", must(r.News("T", 5))[0].Headline)
}

func TestTheFeedCannotWrite(t *testing.T) {
	r := newRig(t, false)
	for _, method := range []string{http.MethodPost, http.MethodDelete, http.MethodPatch, http.MethodPut} {
		response, err := feed.TransportOf(r.Feed).RoundTrip(httptest.NewRequestWithContext(t.Context(), method, r.market.Endpoint().TradingURL+"/v2/orders", nil))
		if err == nil {
			require.NoError(t, response.Body.Close())
		}
		require.ErrorContains(t, err, "only reads")
	}
	require.Empty(t, r.calls)
}

func TestOnlyALiveAccountGetsTheLiveHostAndKeysAreNotPrinted(t *testing.T) {
	for _, kind := range []market.AccountKind{market.Paper, market.Practice, ""} {
		require.Contains(t, feed.Alpaca(kind, "id", "secret").TradingURL, "paper")
	}
	require.Equal(t, "live account at https://api.alpaca.markets", feed.Alpaca(market.Live, "id", "secret").String())
}
