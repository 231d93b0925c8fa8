package pdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
)

// glyph is a character with the box that its font allots it.
type glyph struct {
	character                   rune
	left, right, middle, height float32
}

func glyphsOf(engine pdfium.Pdfium, page requests.Page) ([]glyph, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	text := loaded.TextPage
	defer func() { _, _ = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text}) }()
	count, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil {
		return nil, err
	}
	if count.Count > maxPageCharacters {
		return nil, fmt.Errorf("a page is over the limit of %d characters", maxPageCharacters)
	}
	var glyphs []glyph
	for index := range count.Count {
		code, err := engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: index})
		if err != nil {
			return nil, err
		}
		character := rune(code.Unicode)
		if unicode.IsSpace(character) || !unicode.IsGraphic(character) {
			continue
		}
		box, err := engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index})
		if err != nil {
			return nil, err
		}
		at := box.Rect
		glyphs = append(glyphs, glyph{character, at.Left, at.Right, (at.Top + at.Bottom) / 2, at.Top - at.Bottom})
	}
	return glyphs, nil
}

// writeRows goes by position. A table is often drawn column by column, and
// PDFium's own text follows the drawing.
func writeRows(text *strings.Builder, glyphs []glyph) {
	// Both are fractions of a character's height.
	const sameRow, wordGap = 0.4, 0.15
	slices.SortStableFunc(glyphs, func(a, b glyph) int { return cmp.Compare(b.middle, a.middle) })
	for len(glyphs) > 0 {
		end := 1
		for end < len(glyphs) && glyphs[0].middle-glyphs[end].middle <= sameRow*min(glyphs[0].height, glyphs[end].height) {
			end++
		}
		row := glyphs[:end]
		slices.SortStableFunc(row, func(a, b glyph) int { return cmp.Compare(a.left, b.left) })
		for at, each := range row {
			if at > 0 && each.left-row[at-1].right > wordGap*each.height {
				text.WriteByte(' ')
			}
			text.WriteRune(each.character)
		}
		text.WriteByte('\n')
		glyphs = glyphs[end:]
	}
}
