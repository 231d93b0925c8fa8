package books

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
	"outcry/internal/books/suggest"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
	"outcry/internal/wording"
)

const chainFormat = "option chain"

func chainReport(chain market.Chain, day market.Date) Report {
	note := fmt.Sprintf("Kept the %s chain of %s, with %s, for suggestions.", chain.Underlying, day, wording.Count(len(chain.Options), "option"))
	return Report{Batch: record.Batch{Format: chainFormat, Notes: []string{note}}}
}

// latestChains keeps the last snapshot of each stock, from a list that is oldest first.
func latestChains(snapshots []datafile.Snapshot) (latest []datafile.Snapshot) {
	places := map[string]int{}
	for _, snapshot := range snapshots {
		if at, seen := places[snapshot.Underlying]; seen {
			latest[at] = snapshot
		} else {
			places[snapshot.Underlying], latest = len(latest), append(latest, snapshot)
		}
	}
	return latest
}

func (b *Books) fileChains(ctx context.Context, f file, snapshots []datafile.Snapshot) (Report, error) {
	outcome := Report{Batch: record.Batch{Format: chainFormat}}
	latest := latestChains(snapshots)
	for _, snapshot := range latest {
		outcome.Notes = append(outcome.Notes, chainReport(snapshot.Chain, snapshot.Date).Notes...)
	}
	if f.Preview {
		return outcome, nil
	}
	if err := b.archive(f); err != nil {
		return outcome, err
	}
	return outcome, b.change(ctx, func(tx *sql.Tx) (err error) {
		for _, snapshot := range latest {
			err = errors.Join(err, saveChain(ctx, tx, snapshot.Chain, snapshot.Date))
		}
		return err
	})
}

func saveChain(ctx context.Context, tx *sql.Tx, chain market.Chain, day market.Date) error {
	encoded, err := json.Marshal(chain)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO chains (symbol, date, chain) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET date = excluded.date, chain = excluded.chain WHERE excluded.date >= date`, chain.Underlying, day, string(encoded))
	if err != nil {
		return err
	}
	return saveConditions(ctx, tx, suggest.Market{Chain: chain, Now: day.At(16, 0)}, "")
}

// filedChain is the latest chain of a stock that came as a file. Its date is zero if there is none.
func (b *Books) filedChain(ctx context.Context, symbol string) (snapshot datafile.Snapshot, err error) {
	err = each(ctx, b.db, func(rows *sql.Rows) error {
		var encoded []byte
		if err := rows.Scan(&snapshot.Date, &encoded); err != nil {
			return err
		}
		return json.Unmarshal(encoded, &snapshot.Chain)
	}, `SELECT date, chain FROM chains WHERE symbol = ?`, symbol)
	return snapshot, err
}

// saveConditions archives what a chain shows of the option just traded, or of
// all its calls if traded is empty. The first sight of a day is kept, unless
// a trade brings a better one.
func saveConditions(ctx context.Context, tx *sql.Tx, seen suggest.Market, traded string) error {
	for symbol, conditions := range seen.Conditions() {
		if contract, _ := market.ParseContract(symbol); symbol != traded && (traded != "" || contract.Right == market.Put) {
			continue
		}
		encoded, _ := json.Marshal(conditions) // it holds only numbers
		_, err := tx.ExecContext(ctx, `INSERT INTO conditions (symbol, date, practice, at_trade, conditions) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET conditions = excluded.conditions, at_trade = 1 WHERE excluded.at_trade AND NOT at_trade`,
			symbol, market.DateOf(seen.Now), seen.Practice, traded != "", string(encoded))
		if err != nil {
			return err
		}
	}
	return nil
}

type conditionsByDay = map[ledger.ContractDay]ledger.Conditions

// loadConditions reads those of the options and days that were traded. The
// practice market's chains say nothing of a real trade.
func (b *Books) loadConditions(ctx context.Context) (fromReal, all conditionsByDay, err error) {
	fromReal, all = conditionsByDay{}, conditionsByDay{}
	err = each(ctx, b.db, func(rows *sql.Rows) error {
		var key ledger.ContractDay
		var practice bool
		var encoded []byte
		var conditions ledger.Conditions
		if err := rows.Scan(&key.Symbol, &key.Date, &practice, &encoded); err != nil {
			return err
		}
		err := json.Unmarshal(encoded, &conditions)
		if all[key] = conditions; !practice {
			fromReal[key] = conditions
		}
		return err
	}, `SELECT symbol, date, practice, conditions FROM records CROSS JOIN conditions USING (symbol, date) ORDER BY practice`)
	return fromReal, all, err
}
