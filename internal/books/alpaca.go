package books

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"outcry/internal/books/record"
	"outcry/internal/market"
)

var activityKinds = map[market.ActivityKind]record.Kind{
	market.ActivityFill: record.Trade, market.ActivityDelivery: record.Trade, market.ActivityAssignment: record.Assign,
	market.ActivityExercise: record.Exercise, market.ActivityExpiry: record.Expire, market.ActivitySplit: record.Reorg,
	market.ActivityDividend: record.Dividend,
}

func recordOf(account record.Account, activity market.Activity) record.Record {
	row := record.Record{
		Account: account, Kind: activityKinds[activity.Kind], Date: activity.Date, Symbol: activity.Symbol,
		Quantity: activity.Quantity, Amount: activity.Amount, Reference: activity.ID,
	}
	if !activity.At.IsZero() {
		row.SetClock(activity.At)
	}
	contract, isOption := market.ParseContract(row.Symbol)
	switch {
	case row.Kind == record.Trade:
		// Alpaca charges its fees once a day, in lines of their own.
		if row.Price = activity.Price.Decimal(); row.Amount.IsZero() {
			row.Amount = row.Gross()
		}
	case row.Kind.Ends() && isOption:
		row.Quantity, row.Date = row.Quantity.Abs(), min(row.Date, contract.Expiry)
	case row.Kind == record.Reorg || row.Kind == record.Dividend:
	case activity.Kind != market.ActivityFee && row.Symbol != "" && !row.Quantity.IsZero() && row.Amount.IsZero():
		row.Kind = record.Transfer
	default:
		row.Kind = record.Cash
	}
	return row
}

// Alpaca is the account that Outcry trades in.
type Alpaca struct {
	Kind market.AccountKind
	// ID is the broker's. A paper account gets a new one when it is reset.
	ID         string
	Activities func(since market.Date) ([]market.Activity, error)
}

// A line can appear days after its date, so each sync reads these days again.
const rereadDays = 10

// Sync books the account's activity that is new: all of it, the first time. It returns what it added.
func (b *Books) Sync(ctx context.Context, alpaca Alpaca) ([]record.Record, error) {
	account := record.AlpacaAccount(alpaca.Kind)
	source := &record.Source{
		Name: string(account), Format: "Alpaca activity", Origin: record.FromAlpaca, At: b.Now(),
		Hash: hashOf([]byte(string(account) + " " + alpaca.ID)),
	}
	var since market.Date
	err := b.db.QueryRowContext(ctx, `SELECT coalesce(max(date) - ?, 0) FROM records WHERE source = (SELECT id FROM sources WHERE hash = ?)`,
		rereadDays, source.Hash).Scan(&since)
	if err != nil {
		return nil, err
	}
	activities, err := alpaca.Activities(since)
	if err != nil {
		return nil, err
	}
	for _, activity := range activities {
		source.Records = append(source.Records, recordOf(account, activity))
	}
	slices.SortStableFunc(source.Records, func(x, y record.Record) int { return int(x.Date - y.Date) })
	err = b.change(ctx, func(tx *sql.Tx) error { return appendActivity(ctx, tx, source) })
	if errors.Is(err, errUnchanged) {
		return nil, nil
	}
	return source.Records, err
}

var errUnchanged = errors.New("nothing is new")

// appendActivity stores the records that the source does not have yet, and leaves only those in it.
func appendActivity(ctx context.Context, tx *sql.Tx, source *record.Source) error {
	var count int
	err := tx.QueryRowContext(ctx, `SELECT id, (SELECT count(*) FROM records WHERE source = id) FROM sources WHERE hash = ?`, source.Hash).Scan(&source.ID, &count)
	if errors.Is(err, sql.ErrNoRows) {
		if record.Account(source.Name).Simulated() {
			// The account was reset, and its old positions are no more.
			if _, err := tx.ExecContext(ctx, `DELETE FROM sources WHERE name = ? AND origin = ?`, source.Name, source.Origin); err != nil {
				return err
			}
		}
		empty := *source
		empty.Records = nil
		err = insertSource(ctx, tx, &empty, Report{})
		source.ID = empty.ID
	} else if err == nil {
		if err = dropKnown(ctx, tx, source); err == nil && len(source.Records) == 0 {
			return errUnchanged
		}
	}
	if err != nil {
		return err
	}
	for at := range source.Records {
		source.Records[at].Line = count + at + 1
	}
	return insertRecords(ctx, tx, source.ID, count, source.Records)
}

func dropKnown(ctx context.Context, tx *sql.Tx, source *record.Source) error {
	// An assignment and its delivery may share an id.
	type line struct {
		reference, symbol string
		kind              record.Kind
	}
	known := map[line]bool{}
	err := each(ctx, tx, func(rows *sql.Rows) error {
		var one line
		err := rows.Scan(&one.reference, &one.symbol, &one.kind)
		known[one] = true
		return err
	}, `SELECT reference, symbol, kind FROM records WHERE source = ?`, source.ID)
	source.Records = slices.DeleteFunc(source.Records, func(row record.Record) bool { return known[line{row.Reference, row.Symbol, row.Kind}] })
	return err
}
