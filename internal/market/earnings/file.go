package earnings

import (
	"regexp"
	"strings"

	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

var layout = datafile.Layout{
	Name: "a list of earnings dates",
	Columns: []datafile.Column{
		{Key: "symbol", Names: []string{"Symbol", "Ticker", "Stock", "Act Symbol"}},
		{Key: "date", Kind: datafile.Time, Names: []string{"Earnings Date", "Next Earnings Date", "Report Date", "Next Earnings", "Earnings", "Date"}},
	},
}

var (
	wholeSymbol = regexp.MustCompile(`^` + symbolPattern + `$`)
	shareClass  = strings.NewReplacer("-", ".", "/", ".")
)

// File is what a table of dates held.
type File struct {
	Reports []Report `json:"-"`
	Rows    int      `json:"rows"`
	Past    int      `json:"past"`
	// Rejected names each row that could not be read.
	Rejected []string `json:"rejected"`
}

// ReadFile reads a CSV or xlsx file with a column of symbols and one of dates, and leaves out the past.
func ReadFile(path string, today market.Date) (File, error) {
	file := File{Rejected: []string{}}
	tables, err := datafile.ReadFile(path, layout)
	if err != nil {
		return file, err
	}
	for _, table := range tables {
		for row := range table.Rows() {
			file.Rows++
			row.Need("symbol", "date")
			report := Report{shareClass.Replace(strings.ToUpper(row.Text("symbol"))), row.Date("date")}
			switch {
			case row.Err() != nil:
				file.Rejected = append(file.Rejected, row.Err().Error())
			case !wholeSymbol.MatchString(report.Symbol):
				file.Rejected = append(file.Rejected, row.Errorf("%.20q is not a symbol", report.Symbol).Error())
			case report.Date < today:
				file.Past++
			default:
				file.Reports = append(file.Reports, report)
			}
		}
	}
	return file, nil
}
