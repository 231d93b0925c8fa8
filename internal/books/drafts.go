package books

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/confirm"
	"outcry/internal/books/pdf"
	"outcry/internal/books/record"
	"outcry/internal/books/report"
	"outcry/internal/market"
)

var errNoModel = errors.New("it is in no layout that Outcry knows")

// Draft is what a model copied from a file. It is not in the books until the
// user approves it, since the cash check cannot catch a wrong strike or date.
type Draft struct {
	ID   int64     `json:"id"`
	Name string    `json:"name"`
	At   time.Time `json:"at"`
	// Source is the path of the archived file, to show beside the draft.
	Source   string           `json:"source"`
	Document extract.Document `json:"document"`
	// Readings say in words what would be booked.
	Readings []string `json:"readings"`
	// Problems must be corrected before approval. Doubts only call for a closer look.
	Problems []string `json:"problems,omitempty"`
	Doubts   []string `json:"doubts,omitempty"`

	hash, account, text string
}

// draft has a model copy a file's fields, in one call.
func (b *Books) draft(ctx context.Context, f file, shown pdf.Document) (Report, error) {
	if known, seen, err := b.seenBefore(ctx, f); seen || err != nil {
		return known, err
	}
	if len(f.content) > pdf.MaxBytes {
		return Report{}, fmt.Errorf("it is over the limit of %d MiB for a picture", pdf.MaxBytes>>20)
	}
	document, err := b.extract(ctx, shown)
	if err != nil {
		return Report{}, err
	}
	if len(document.Trades)+len(document.Calls) == 0 {
		return Report{}, errors.New("the model found no trade or option chain in it")
	}
	d := &Draft{Name: f.name, At: b.Now(), Source: b.archivePath(f.hash, f.name), Document: document, hash: f.hash, account: f.Account, text: shown.Text}
	if d.assess(); f.Preview {
		return Report{Draft: d}, nil
	}
	if err := b.archive(f); err != nil {
		return Report{}, err
	}
	encoded, _ := json.Marshal(document) // it holds only text
	return Report{Draft: d}, b.db.QueryRowContext(ctx, `INSERT INTO drafts (hash, name, account, at, text, document) VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
		d.hash, d.Name, d.account, d.At.Unix(), d.text, string(encoded)).Scan(&d.ID)
}

func (b *Books) extract(ctx context.Context, shown pdf.Document) (document extract.Document, err error) {
	if b.Models == nil {
		return document, fmt.Errorf("%w, and no model is running to read it", errNoModel)
	}
	models, err := b.Models(ctx)
	switch {
	case err != nil:
	case len(shown.Pictures) > 0:
		document, err = extract.FromImages(ctx, models, shown.Pictures)
	default:
		document, err = extract.FromText(ctx, models, shown.Text)
	}
	if err != nil && !errors.Is(err, extract.ErrUnreadable) {
		return document, fmt.Errorf("%w, and no model could read it: %w", errNoModel, err)
	}
	return document, err
}

// seenBefore spares the model a file that is waiting as a draft or was approved.
func (b *Books) seenBefore(ctx context.Context, f file) (_ Report, seen bool, _ error) {
	drafts, err := b.Drafts(ctx)
	if at := slices.IndexFunc(drafts, func(d *Draft) bool { return d.hash == f.hash }); at >= 0 {
		return Report{Draft: drafts[at]}, true, nil
	}
	imports, importsErr := b.Imports(ctx)
	if at := slices.IndexFunc(imports, func(one Imported) bool { return one.Hash == f.hash }); at >= 0 {
		again := imports[at].Report
		again.Import, again.Added, again.Duplicates, again.Alerts = imports[at].ID, 0, again.Rows, nil
		return again, true, nil
	}
	return Report{}, false, errors.Join(err, importsErr)
}

func (d *Draft) isChain() bool { return len(d.Document.Trades) == 0 }

func (d *Draft) assess() {
	d.Readings, d.Problems, d.Doubts = nil, nil, nil
	if d.isChain() {
		chain, err := confirm.Chain(d.Document, market.DateOf(d.At))
		if err != nil {
			d.Problems = append(d.Problems, "The chain: "+err.Error()+".")
			return
		}
		d.Readings = append(d.Readings, fmt.Sprintf("%s at %s.", chain.Underlying, chain.Spot.Mid().Dollars()))
		for _, call := range chain.Options {
			d.Readings = append(d.Readings, fmt.Sprintf("%s, bid %s, ask %s.", call.Contract, call.Bid.Dollars(), call.Ask.Dollars()))
		}
		return
	}
	batch := confirm.Batch(d.Document)
	for _, row := range batch.Records {
		if d.account != "" {
			row.Account = record.Account(d.account)
		}
		d.Readings = append(d.Readings, report.Told(row))
	}
	for _, rejection := range batch.Rejections {
		d.Problems = append(d.Problems, fmt.Sprintf("Trade %d: %s.", rejection.Line, rejection.Reason))
	}
	for at, trade := range d.Document.Trades {
		if missing := trade.NotPrinted(d.text); d.text != "" && len(missing) > 0 {
			d.Doubts = append(d.Doubts, fmt.Sprintf("Trade %d: the document does not contain %q.", at+1, strings.Join(missing, `", "`)))
		}
	}
	if d.Document.Full() {
		d.Doubts = append(d.Doubts, "The model copies only so many trades, and the document may hold more.")
	}
}

// Drafts lists those that wait, oldest first.
func (b *Books) Drafts(ctx context.Context) ([]*Draft, error) {
	drafts := []*Draft{}
	err := each(ctx, b.db, func(rows *sql.Rows) error {
		var at int64
		var document []byte
		d := &Draft{}
		if err := rows.Scan(&d.ID, &d.hash, &d.Name, &d.account, &at, &d.text, &document); err != nil {
			return err
		}
		d.At, d.Source, drafts = time.Unix(at, 0), b.archivePath(d.hash, d.Name), append(drafts, d)
		defer d.assess()
		return json.Unmarshal(document, &d.Document)
	}, `SELECT id, hash, name, account, at, text, document FROM drafts ORDER BY id`)
	return drafts, err
}

// Draft finds one by its id, or for zero the only one.
func (b *Books) Draft(ctx context.Context, id int64) (*Draft, error) {
	drafts, err := b.Drafts(ctx)
	switch at := slices.IndexFunc(drafts, func(d *Draft) bool { return d.ID == id }); {
	case err != nil:
		return nil, err
	case at >= 0:
		return drafts[at], nil
	case id != 0:
		return nil, fmt.Errorf("there is no draft %d", id)
	case len(drafts) == 0:
		return nil, errors.New("no draft is waiting")
	case len(drafts) > 1:
		return nil, fmt.Errorf("%d drafts are waiting, so give the number of one", len(drafts))
	default:
		return drafts[0], nil
	}
}

// Approve books a draft, with whatever the user has corrected in its Document.
// If any part fails its checks, none is booked.
func (b *Books) Approve(ctx context.Context, d *Draft) (Report, error) {
	if d.assess(); len(d.Problems) > 0 {
		return Report{}, fmt.Errorf("draft %d needs correcting. %s", d.ID, strings.TrimSuffix(strings.Join(d.Problems, " "), "."))
	}
	remove := func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM drafts WHERE id = ?`, d.ID)
		return err
	}
	if d.isChain() {
		chain, _ := confirm.Chain(d.Document, market.DateOf(d.At))
		outcome := chainReport(chain, market.DateOf(d.At))
		outcome.File = d.Name
		return outcome, b.change(ctx, func(tx *sql.Tx) error { return errors.Join(remove(tx), saveChain(ctx, tx, chain, market.DateOf(d.At))) })
	}
	outcome, err := b.book(ctx, file{name: d.Name, hash: d.hash, ImportOptions: ImportOptions{Account: d.account}}, confirm.Batch(d.Document), remove)
	outcome.File = d.Name
	return outcome, err
}

// Discard drops a draft. Its file stays in the archive.
func (b *Books) Discard(ctx context.Context, d *Draft) error {
	_, err := b.db.ExecContext(ctx, `DELETE FROM drafts WHERE id = ?`, d.ID)
	return err
}

// Correct sets one field, named as "strike", "2.strike" for the second trade or call, or "account".
func (d *Draft) Correct(field, value string) error {
	if field == "account" {
		d.account = value
		return nil
	}
	place, name, numbered := strings.Cut(field, ".")
	if !numbered {
		place, name = "1", field
	}
	at, _ := strconv.Atoi(place)
	target := d.Document.Fields(at - 1)[name]
	switch {
	case name == "fees" && at >= 1 && at <= len(d.Document.Trades):
		d.Document.Trades[at-1].Fees = []string{value}
	case target == nil:
		return fmt.Errorf("draft %d has no field %q", d.ID, field)
	default:
		*target = value
	}
	return nil
}

// Sentence reads the draft out.
func (d *Draft) Sentence() string {
	readings := d.Readings
	if d.isChain() && len(readings) > 0 {
		readings = []string{fmt.Sprintf("a chain of %s on %s", report.Count(len(readings)-1, "call"), readings[0])}
	}
	return strings.Join(slices.Concat([]string{fmt.Sprintf("Draft %d, copied by a model:", d.ID)}, readings, d.Problems, d.Doubts), " ")
}

// String is the draft in full.
func (d *Draft) String() string {
	advice := fmt.Sprintf("Check it against %s, then approve or discard draft %d.", d.Source, d.ID)
	if d.ID == 0 {
		advice = "This is a preview, so no draft was kept."
	}
	return strings.Join(slices.Concat([]string{fmt.Sprintf("Draft %d, copied by a model from %s", d.ID, d.Name)}, d.Readings, d.Problems, d.Doubts, []string{advice}), "\n  ")
}
