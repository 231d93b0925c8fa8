package books_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/books"
	"outcry/internal/books/bookstest"
)

func BenchmarkImport(b *testing.B) {
	history := bookstest.Schwab(bookstest.History(1, 100_000, 200, 60)...)
	b.ReportAllocs()
	for b.Loop() {
		f := openIn(b, b.TempDir())
		_, err := f.Import(b.Context(), f.file("history.csv", history), books.ImportOptions{})
		require.NoError(b, err)
	}
}
