// Package pdf gives the text of a PDF as rows, or its pages as pictures when it has no text.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Limits on one file.
const (
	MaxBytes = 25 << 20
	MaxPages = 100

	maxPageCharacters = 50_000
	maxMemoryPages    = 8192 // of 64 KiB
	patience          = time.Minute
	// A letter page at 150 dots an inch, two of which fit a context of 8,192 tokens.
	pictureWidth, pictureHeight = 1275, 1650
)

// Document is a PDF's content: Text, or failing that Pictures.
type Document struct {
	Text string
	// Pictures are the pages as PNG files.
	Pictures [][]byte
}

// Is reports content that begins as a PDF does.
func Is(content []byte) bool {
	return bytes.Contains(content[:min(len(content), 1024)], []byte("%PDF-"))
}

// Read starts PDFium for this one file, in a sandbox with no access to the
// disk. Its compiled code is kept under cache. A scan of more than mostPictures pages is refused.
func Read(ctx context.Context, content []byte, cache string, mostPictures int) (Document, error) {
	return withDocument(ctx, content, cache, func(file opened) (Document, error) {
		text, err := file.text()
		// A scanner may stamp a page number or its own name on a picture.
		const leastText = 60
		if err != nil || len(text) >= leastText {
			return Document{Text: text}, err
		}
		if file.pages > mostPictures {
			return Document{}, fmt.Errorf("it is a scan of %d pages, and a model reads at most %d; save the pages with the trades", file.pages, mostPictures)
		}
		return file.pictures(file.pages)
	})
}

// Pictures draws the first pages, whether or not they have text.
func Pictures(ctx context.Context, content []byte, cache string, pages int) ([][]byte, error) {
	document, err := withDocument(ctx, content, cache, func(file opened) (Document, error) { return file.pictures(min(pages, file.pages)) })
	return document.Pictures, err
}

func withDocument(ctx context.Context, content []byte, cache string, use func(opened) (Document, error)) (document Document, err error) {
	if len(content) > MaxBytes {
		return Document{}, fmt.Errorf("it is over the limit of %d MiB for a PDF", MaxBytes>>20)
	}
	// PDFium would mend a file that is cut off, and leave out its last trades without a word.
	if !bytes.Contains(content[max(0, len(content)-2048):], []byte("%%EOF")) {
		return Document{}, errors.New("the PDF is cut off; download it again")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	engine, stop, err := start(ctx, cache)
	if err != nil {
		return Document{}, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer stop()
	file, err := open(engine, content)
	if err == nil {
		document, err = use(file)
	}
	switch {
	case err == nil:
		return document, nil
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return Document{}, errors.New("the PDF is locked with a password; open it and print it to a new PDF")
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrPage):
		return Document{}, errors.New("the PDF is damaged; download it again")
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return Document{}, fmt.Errorf("the PDF took over %s to read", patience)
	default:
		return Document{}, err
	}
}

func start(ctx context.Context, cache string) (engine pdfium.Pdfium, stop func(), err error) {
	compiled, err := wazero.NewCompilationCacheWithDir(filepath.Join(cache, "pdfium"))
	if err != nil {
		return nil, nil, err
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxIdle: 1, MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // without this, the whole disk is mounted
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(compiled).WithCloseOnContextDone(true).WithMemoryLimitPages(maxMemoryPages),
	})
	if err != nil {
		return nil, nil, errors.Join(err, compiled.Close(ctx))
	}
	stop = func() { _, _ = pool.Close(), compiled.Close(ctx) }
	if engine, err = pool.GetInstance(patience); err != nil {
		stop()
	}
	return engine, stop, err
}

// opened is a document in PDFium.
type opened struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	pages    int
}

func open(engine pdfium.Pdfium, content []byte) (opened, error) {
	file, err := engine.OpenDocument(&requests.OpenDocument{File: &content})
	if err != nil {
		return opened{}, err
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return opened{}, err
	}
	if count.PageCount > MaxPages {
		return opened{}, fmt.Errorf("it has %d pages, over the limit of %d for a confirmation", count.PageCount, MaxPages)
	}
	return opened{engine, file.Document, count.PageCount}, nil
}

func (o opened) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: o.document, Index: index}}
}

func (o opened) text() (string, error) {
	var text strings.Builder
	for index := range o.pages {
		glyphs, err := glyphsOf(o.engine, o.page(index))
		if err != nil {
			return "", err
		}
		writeRows(&text, glyphs)
	}
	return text.String(), nil
}

func (o opened) pictures(pages int) (document Document, err error) {
	for index := range pages {
		picture, err := render(o.engine, o.page(index))
		if err != nil {
			return Document{}, err
		}
		document.Pictures = append(document.Pictures, picture)
	}
	return document, nil
}

func render(engine pdfium.Pdfium, page requests.Page) ([]byte, error) {
	drawn, err := engine.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: pictureWidth, Height: pictureHeight, ImageFormat: requests.RenderImageFormatGrayscale,
	})
	if err != nil {
		return nil, err
	}
	defer drawn.Cleanup()
	var picture bytes.Buffer
	err = png.Encode(&picture, drawn.Result.RenderedImage)
	return picture.Bytes(), err
}
