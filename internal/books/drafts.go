package books

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/confirm"
	"outcry/internal/books/pdf"
	"outcry/internal/market"
)

var errNoModel = errors.New("it is in no layout that Outcry knows")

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
		if document, err = extract.FromImages(ctx, models, shown.Pictures); err != nil {
			err = fmt.Errorf("%w (pictures are read by models.vision in config.yaml)", err)
		}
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

// Pictures are the first pages of a draft's source as PNG or JPEG files, to show beside it.
func (b *Books) Pictures(ctx context.Context, d *Draft) ([][]byte, error) {
	const pages = 4
	content, err := readFile(d.Source)
	if err != nil || !pdf.Is(content) {
		return [][]byte{content}, err
	}
	return pdf.Pictures(ctx, content, b.home.Cache, pages)
}
