package books

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/confirm"
	"outcry/internal/books/formats"
	"outcry/internal/books/ledger"
	"outcry/internal/books/pdf"
	"outcry/internal/books/record"
	"outcry/internal/config"
	"outcry/internal/market/datafile"
)

// MaxFileBytes bounds a file. A history of that size has over half a million rows.
const MaxFileBytes = 100 << 20

// ImportOptions are the user's choices for an import.
type ImportOptions struct {
	// Account names the account of a file that does not.
	Account string
	// Preview reports what would happen, and changes nothing.
	Preview bool
}

// file is a file's content, read once.
type file struct {
	path, name, hash string
	content          []byte
	ImportOptions
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func errTooLarge(name string) error {
	return fmt.Errorf("%s is over the limit of %d MiB", name, MaxFileBytes>>20)
}

func readFile(path string) ([]byte, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	var content bytes.Buffer
	info, err := opened.Stat()
	if err == nil && info.Size() <= MaxFileBytes {
		content.Grow(int(info.Size()) + bytes.MinRead)
		_, err = content.ReadFrom(io.LimitReader(opened, MaxFileBytes+1))
	}
	if err == nil && max(info.Size(), int64(content.Len())) > MaxFileBytes {
		err = errTooLarge(filepath.Base(path))
	}
	return content.Bytes(), err
}

// Import takes in one file: a history, lots, a tracker, a confirmation, a
// picture of one, or an option chain. The file itself is left where it is.
func (b *Books) Import(ctx context.Context, path string, options ImportOptions) (Report, error) {
	content, err := readFile(path)
	if err != nil {
		return Report{File: filepath.Base(path)}, err
	}
	f := file{path: path, name: filepath.Base(path), hash: hashOf(content), content: content, ImportOptions: options}
	report, err := b.importFile(ctx, f)
	report.File, report.Preview = f.name, options.Preview
	if err != nil && !strings.Contains(err.Error(), f.name) {
		err = fmt.Errorf("%s: %w", f.name, err)
	}
	return report, err
}

func (b *Books) importFile(ctx context.Context, f file) (Report, error) {
	kind := http.DetectContentType(f.content)
	switch {
	case pdf.Is(f.content):
		document, err := pdf.Read(ctx, f.content, b.home.Cache, extract.MaxImages)
		if err != nil {
			return Report{}, err
		}
		if known, isKnown := confirm.Parse(document.Text); isKnown {
			return b.book(ctx, f, confirm.Batch(known), nil)
		}
		return b.draft(ctx, f, document)
	case kind == "image/png" || kind == "image/jpeg":
		return b.draft(ctx, f, pdf.Document{Pictures: [][]byte{f.content}})
	case strings.HasPrefix(kind, "image/"):
		return Report{}, errors.New("only PNG and JPEG pictures can be read")
	}
	batch, err := formats.Read(f.name, f.content)
	if err == nil {
		return b.book(ctx, f, batch, nil)
	}
	if len(f.content) <= pdf.MaxBytes {
		if known, isKnown := confirm.Parse(string(f.content)); isKnown {
			return b.book(ctx, f, confirm.Batch(known), nil)
		}
	}
	if chains, notChains := datafile.ReadChains(f.path); notChains == nil {
		return b.fileChains(ctx, f, chains)
	}
	return Report{}, err
}

func (b *Books) archivePath(hash, name string) string {
	return filepath.Join(b.home.Data, "archive", hash[:16]+strings.ToLower(filepath.Ext(name)))
}

func (b *Books) archive(f file) error {
	if f.content == nil {
		return nil
	}
	return config.WriteFile(b.archivePath(f.hash, f.name), f.content)
}

// book merges a batch with the books to see what it adds, and then stores it
// in one transaction, along with whatever else must happen with it.
func (b *Books) book(ctx context.Context, f file, batch *record.Batch, also func(tx *sql.Tx) error) (Report, error) {
	report := Report{Batch: *batch, Rejected: len(batch.Rejections)}
	report.Records = nil
	source := &record.Source{
		ID: math.MaxInt64, Name: f.name, Format: batch.Format, Origin: batch.Origin, Hash: f.hash, At: b.Now(), Records: batch.Records,
	}
	if err := stateAccount(source, f.Account); err != nil {
		return report, err
	}
	sources, err := b.loadSources(ctx)
	if err != nil {
		return report, err
	}
	if at := slices.IndexFunc(sources, func(s *record.Source) bool { return s.Hash == f.hash }); at >= 0 {
		report.Import, report.Duplicates = sources[at].ID, report.Rows-report.Rejected
		report.Notes = append(report.Notes, fmt.Sprintf("This is import %d already. To take it in differently, undo that first.", report.Import))
		return report, nil
	}
	if len(source.Records) == 0 {
		return report, nil
	}
	entries := record.Merge(append(sources, source))
	report.count(entries, source)
	const unsettledDays = 7
	view, err := b.replay(ctx, entries, b.Today()-unsettledDays)
	if err != nil {
		return report, err
	}
	report.advise(view, source, b.Today())
	if f.Preview {
		return report, nil
	}
	// The copy comes first: a crash may leave a copy with no import, but never the reverse.
	if err := b.archive(f); err != nil {
		return report, err
	}
	err = b.change(ctx, func(tx *sql.Tx) error {
		if also != nil {
			if err := also(tx); err != nil {
				return err
			}
		}
		return insertSource(ctx, tx, source, report)
	})
	report.Import = source.ID
	return report, err
}

// stateAccount puts a file in the account that the user named.
func stateAccount(source *record.Source, name string) error {
	if name = strings.TrimSpace(name); name == "" {
		return nil
	}
	if slices.ContainsFunc(source.Records, func(row record.Record) bool { return row.Account != source.Records[0].Account }) {
		return errors.New("it names several accounts of its own, so it cannot be put in one")
	}
	source.AccountStated = true
	for at := range source.Records {
		source.Records[at].Account = record.Account(name)
	}
	return nil
}

// fromSource reports a trade that a source tells of.
func fromSource(t *ledger.Trade, source *record.Source) bool {
	return slices.ContainsFunc(t.Entry.Evidence, func(row record.Evidence) bool { return row.Source == source })
}
