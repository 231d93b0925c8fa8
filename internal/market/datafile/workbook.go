package datafile

import (
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"
)

// readWorkbook takes cells unformatted, so that a number keeps all its digits
// and a date arrives as a serial, whatever the sheet shows.
func (c *collector) readWorkbook(input io.Reader) error {
	book, err := excelize.OpenReader(input, excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return fmt.Errorf("it is not a readable xlsx workbook: %w", err)
	}
	defer func() { _ = book.Close() }()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		c.open = nil
		c.origin = origin{sheet: sheet, pointIsDecimal: true, date1904: properties.Date1904 != nil && *properties.Date1904}
		if err := c.readSheet(book, sheet); err != nil {
			return fmt.Errorf("sheet %q: %w", sheet, err)
		}
	}
	return nil
}

func (c *collector) readSheet(book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	for line := 1; err == nil && rows.Next(); line++ {
		var cells []string
		if cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err == nil {
			err = c.add(line, cells)
		}
	}
	return errors.Join(err, rows.Error(), rows.Close())
}
