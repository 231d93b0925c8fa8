package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"outcry/internal/market"
)

const (
	newsPerName  = 5
	maxHeadlines = 100
	// namesAsked bounds the calls that one question about the news makes.
	namesAsked       = 8
	maxHeadlineRunes = 200
)

// Headlines is the latest news on held and watched names, newest first. It never waits.
func (w *Watcher) Headlines() []market.News {
	names := w.followed()
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.headlines), func(item market.News) bool {
		return !slices.ContainsFunc(item.Symbols, func(symbol string) bool { return slices.Contains(names, symbol) })
	})
}

// TellNews gives the news on one stock, or for an empty symbol on all that are held or watched.
func (w *Watcher) TellNews(symbol string) (Account, error) {
	if symbol != "" {
		items, _, err := w.readNews(symbol)
		return tellNews(symbol, items), err
	}
	names := w.followed()
	if len(names) == 0 {
		return Account{Lead: "You hold and watch nothing yet. Name a stock to hear its news."}, nil
	}
	for _, name := range names[:min(len(names), namesAsked)] {
		if _, _, err := w.readNews(name); err != nil {
			return Account{}, err
		}
	}
	items := w.Headlines()
	return tellNews("your names", items[:min(len(items), newsPerName)]), nil
}

func tellNews(subject string, items []market.News) Account {
	if len(items) == 0 {
		return Account{Lead: "There is no news on " + subject + ".", Data: []market.News{}}
	}
	account := Account{Lead: "The latest on " + subject + ":", Data: items}
	for _, item := range items {
		account.Items = append(account.Items, fmt.Sprintf("%s: %s", market.DateOf(item.At).Format("January 2"), headline(item)))
	}
	return account
}

// headline is outside text, kept to one short line.
func headline(item market.News) string {
	line := strings.Join(strings.Fields(item.Headline), " ")
	return strings.TrimRight(fmt.Sprintf("%.*s", maxHeadlineRunes, line), ".") + "."
}

// readNews returns a stock's latest items, and those of them not seen before.
func (w *Watcher) readNews(symbol string) (items, unseen []market.News, err error) {
	if items, err = w.options.Feed.News(symbol, newsPerName); err != nil {
		return nil, nil, fmt.Errorf("the news could not be read: %w", err)
	}
	w.update(func() {
		kept := func(item market.News) bool {
			return slices.ContainsFunc(w.headlines, func(seen market.News) bool { return seen.ID == item.ID })
		}
		unseen = slices.DeleteFunc(slices.Clone(items), kept)
		w.headlines = append(w.headlines, unseen...)
		slices.SortStableFunc(w.headlines, func(a, b market.News) int { return b.At.Compare(a.At) })
		w.headlines = w.headlines[:min(len(w.headlines), maxHeadlines)]
		// What is too old to be kept would otherwise be new each time.
		unseen = slices.DeleteFunc(unseen, func(item market.News) bool { return !kept(item) })
	})
	return items, unseen, nil
}

// followNews reads the news of one name, taking them in turn.
func (w *Watcher) followNews(ctx context.Context, turn int) {
	names := w.followed()
	if len(names) == 0 {
		return
	}
	symbol := names[turn%len(names)]
	_, unseen, _ := w.readNews(symbol)
	if w.options.Settings.SpeakNews && len(unseen) > 0 && unseen[0].At.After(w.started) {
		w.announce(ctx, KindNews, symbol, fmt.Sprintf("News on %s: %s", symbol, headline(unseen[0])))
	}
}
