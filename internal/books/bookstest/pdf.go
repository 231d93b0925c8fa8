package bookstest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// PDF lays out text, one page for each argument. Cells parted by tabs go in
// columns, which are drawn last column first, as report writers often do.
func PDF(pages ...string) []byte { return buildPDF(pages, "") }

// LockedPDF needs a password that nobody has.
func LockedPDF(page string) []byte {
	key := strings.Repeat("5A", 32)
	return buildPDF([]string{page}, fmt.Sprintf("/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<01> <01>]", key, key))
}

func drawing(page string) string {
	const columns, columnWidth, lineHeight = 8, 95, 9
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)
	drawn := bytes.NewBufferString("0 0 m 200 0 l S\n")
	for column := columns - 1; column >= 0; column-- {
		for row, line := range strings.Split(page, "\n") {
			if cells := strings.Split(line, "\t"); column < len(cells) && cells[column] != "" {
				fmt.Fprintf(drawn, "BT /F1 %d Tf %d %d Td (%s) Tj ET\n", 7-column%2, 20+column*columnWidth, 1580-row*lineHeight, escape.Replace(cells[column]))
			}
		}
	}
	return drawn.String()
}

func buildPDF(pages []string, trailer string) []byte {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"}
	var kids []string
	for _, page := range pages {
		content := drawing(page)
		kids = append(kids, fmt.Sprintf("%d 0 R", len(objects)+1))
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 1200 1600] /Resources << /Font << /F1 3 0 R >> >> /Contents %d 0 R >>", len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%sendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", strings.Join(kids, " "), len(pages))
	file := bytes.NewBufferString("%PDF-1.4\n")
	index := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for at, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", at+1, object)
	}
	fmt.Fprintf(file, "%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, trailer, file.Len())
	return file.Bytes()
}

// Cache is a folder that tests share, since PDFium takes seconds to compile.
func Cache(t testing.TB) string {
	t.Helper()
	folder, err := os.UserCacheDir()
	if err != nil {
		return t.TempDir()
	}
	return filepath.Join(folder, "outcry", "test")
}
