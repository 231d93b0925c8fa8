package feed

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"outcry/internal/market"
)

// Endpoint is where an account lives and how to reach it. Nothing in it has a
// default host or comes from the environment.
type Endpoint struct {
	Kind                market.AccountKind
	TradingURL, DataURL string
	KeyID, Secret       string
	// Transport is nil for the network.
	Transport http.RoundTripper
	// Timeout bounds each call; zero means ten seconds.
	Timeout time.Duration
	// Unmetered marks a broker with no rate limit, so that no call waits.
	Unmetered bool
}

// Alpaca is Alpaca's own hosts: the live one for a live account, otherwise paper.
func Alpaca(kind market.AccountKind, keyID, secret string) Endpoint {
	trading := "https://paper-api.alpaca.markets"
	if kind == market.Live {
		trading = "https://api.alpaca.markets"
	}
	return Endpoint{Kind: kind, TradingURL: trading, DataURL: "https://data.alpaca.markets", KeyID: keyID, Secret: secret}
}

// String leaves out the keys.
func (e Endpoint) String() string { return fmt.Sprintf("%s account at %s", e.Kind, e.TradingURL) }

// Validate refuses what the SDK would fill in from the environment or with the live host.
func (e Endpoint) Validate() error {
	for _, address := range []string{e.TradingURL, e.DataURL} {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" || !strings.HasPrefix(parsed.Scheme, "http") || parsed.Path != "" {
			return fmt.Errorf("the broker's address %q is not a scheme and host with no path", address)
		}
	}
	if e.KeyID == "" || e.Secret == "" {
		return errors.New("the broker's key id or secret is missing")
	}
	return nil
}

// network keeps a connection open for each of the desk's workers.
var network = &http.Transport{
	Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
	MaxIdleConnsPerHost: 8, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second,
	// Without pings, a dead HTTP/2 connection would time out every later call.
	HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second},
}

// send makes one attempt under this endpoint's keys, whatever the SDK found in the environment.
func (e Endpoint) send(request *http.Request) (*http.Response, error) {
	request.Header.Del("Authorization")
	// Left to itself, the transport asks for gzip and undoes it.
	request.Header.Del("Accept-Encoding")
	if request.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	request.Header.Set("APCA-API-KEY-ID", e.KeyID)
	request.Header.Set("APCA-API-SECRET-KEY", e.Secret)
	return cmp.Or(e.Transport, http.RoundTripper(network)).RoundTrip(request)
}
