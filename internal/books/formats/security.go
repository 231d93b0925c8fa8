package formats

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"outcry/internal/books/record"
	"outcry/internal/market"
	"outcry/internal/market/datafile"
)

// security is what a row's symbol and description name.
type security struct {
	symbol   string
	contract market.Contract
	// deliverable is the shares behind an adjusted contract, where the row says.
	deliverable decimal.Decimal
	// listed marks a ticker or a contract, as against a CUSIP or a future.
	listed bool
	// cashLike marks a money market fund or a sweep, which never has a gain.
	cashLike     bool
	unreadOption bool
}

var (
	moneyFund = regexp.MustCompile(`^[A-Z]{3}XX$`)
	// In XYZ#B1326C425000, B is February for a call (M to X are puts), and C means three decimal places.
	merrillSymbol = regexp.MustCompile(`^([A-Z]+\d?)#([A-X])(\d\d)(\d\d)([A-E])(\d{6})$`)
	optionWords   = regexp.MustCompile(`^(CALL|PUT) |#|\d{6}[CP]\d| \d+/\d+/\d+ `)
	deliverable   = regexp.MustCompile(`REPS (?:\.\.\.)?([\d.]+) |\(([\d.]+) SHS\)`)
)

func (r *reader) securityOf(row *datafile.Row) security {
	key := [2]string{r.title.symbol, row.Text("description")}
	if !row.Blank("symbol") {
		key[0] = row.Text("symbol")
	}
	if !row.Blank("right") && !r.table.Has("underlying") {
		key[0] = fmt.Sprintf("%s %s %s %s", key[0], row.Date("expiry").Format("01/02/2006"), row.Price("strike"), row.Text("right"))
	}
	held, seen := r.securities[key]
	if !seen {
		held = r.format.readSecurity(strings.ToUpper(key[0]), strings.ToUpper(key[1]))
		r.securities[key] = held
	}
	return held
}

func (f *format) readSecurity(symbol, description string) security {
	if f.SymbolInDescription != nil {
		if found := f.SymbolInDescription.FindStringSubmatch(description); found != nil {
			symbol = found[1]
		}
	}
	symbol, _, _ = strings.Cut(symbol, "(") // Fidelity's AAPL(037833100)
	contract, isOption := record.PrintedContract(symbol)
	ticker, isTicker := record.PrintedTicker(symbol)
	if !isOption && (!isTicker || f.ContractInDescription) {
		contract, isOption = record.PrintedContract(description)
	}
	if parts := merrillSymbol.FindStringSubmatch(symbol); !isOption && parts != nil {
		month, point := int(parts[2][0]-'A'), len(parts[6])-int(parts[5][0]-'A'+1)
		expiry := fmt.Sprintf("%d/%s/%s", month%12+1, parts[3], parts[4])
		contract, isOption = record.NewContract(parts[1], expiry, "CP"[month/12:][:1], parts[6][:point]+"."+parts[6][point:])
	}
	if !isOption {
		return security{
			symbol: cmp.Or(ticker, symbol), listed: isTicker,
			cashLike:     moneyFund.MatchString(ticker) || description == "CASH" && !isTicker,
			unreadOption: !isTicker && (optionWords.MatchString(symbol) || optionWords.MatchString(description)),
		}
	}
	held := security{symbol: contract.Symbol(), contract: contract, listed: true}
	if contract.Adjusted() {
		if found := deliverable.FindStringSubmatch(description); found != nil {
			held.deliverable, _ = decimal.NewFromString(found[1] + found[2])
		}
	}
	return held
}
