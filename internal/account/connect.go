package account

import (
	"path/filepath"
	"time"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/market/feed"
	"outcry/internal/practice"
)

// Connection is the way to an account's broker and market data.
type Connection struct {
	Endpoint feed.Endpoint
	// Practice is nil for an account at Alpaca.
	Practice *practice.Broker
}

// Connect makes no call. Hold the lock first, since practice keeps its state in a file.
func (c Choice) Connect(home config.Home, all *config.Settings) (Connection, error) {
	return c.connect(all, PracticeFile(home))
}

// PracticeFile is where the practice broker keeps its account.
func PracticeFile(home config.Home) string {
	return filepath.Join(home.Account(market.Practice), "broker.jsonl")
}

// MarketData needs no lock. On practice it gives the same market afresh, without the user's moves.
func (c Choice) MarketData(all *config.Settings) (*feed.Feed, error) {
	connection, err := c.connect(all, "")
	if err != nil {
		return nil, err
	}
	return feed.New(connection.Endpoint)
}

func (c Choice) connect(all *config.Settings, stateFile string) (Connection, error) {
	if c.Kind != market.Practice {
		endpoint := feed.Alpaca(c.Kind, c.Keys.ID, c.Keys.Secret)
		if c.loopbackURL != "" {
			endpoint.TradingURL, endpoint.DataURL = c.loopbackURL, c.loopbackURL
		}
		return Connection{Endpoint: endpoint}, nil
	}
	options := practice.Options{StateFile: stateFile}
	if err := all.Section("practice", &options.Settings); err != nil {
		return Connection{}, err
	}
	broker, err := practice.Open(options)
	if err != nil {
		return Connection{}, err
	}
	return Connection{broker.Endpoint(), broker}, nil
}

// Now is the market's time, which on practice may have been moved ahead.
func (c Connection) Now() time.Time {
	if c.Practice != nil {
		return c.Practice.Now()
	}
	return time.Now()
}

// Close saves the practice account.
func (c Connection) Close() error {
	if c.Practice == nil {
		return nil
	}
	return c.Practice.Close()
}
