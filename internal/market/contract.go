package market

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Right is call or put.
type Right string

// The two rights.
const (
	Call Right = "call"
	Put  Right = "put"
)

// SharesPerContract is the cash multiplier of an equity option.
const SharesPerContract = 100

// Contract is one option series.
type Contract struct {
	// Root is the underlying's symbol, with a digit after it when a corporate
	// action has adjusted the contract.
	Root   string `json:"root"`
	Expiry Date   `json:"expiry"`
	Right  Right  `json:"right"`
	Strike Price  `json:"strike"`
}

const (
	occTail       = len("270115C00140000")
	occStrikeUnit = Dollar / 1000
)

// ParseContract reads an OCC symbol such as NVDA270115C00140000, and reports
// false for anything else, a stock's symbol included. It reads from the right,
// since a root may end in a digit, and by hand, since the desk calls it for every mark.
func ParseContract(symbol string) (Contract, bool) {
	if len(symbol) <= occTail {
		return Contract{}, false
	}
	root, tail := strings.TrimRight(symbol[:len(symbol)-occTail], " "), symbol[len(symbol)-occTail:]
	date, dateErr := strconv.ParseUint(tail[:6], 10, 32)
	strike, strikeErr := strconv.ParseUint(tail[7:], 10, 32)
	month, day := time.Month(date/100%100), int(date%100)
	contract := Contract{Root: root, Expiry: NewDate(2000+int(date/10_000), month, day), Right: occRights[tail[6]], Strike: Price(strike) * occStrikeUnit}
	_, realMonth, realDay := contract.Expiry.Parts()
	if dateErr != nil || strikeErr != nil || realMonth != month || realDay != day || contract.Right == "" || !isRoot(root) {
		return Contract{}, false
	}
	return contract, true
}

var occRights = [256]Right{'C': Call, 'P': Put}

func isRoot(root string) bool {
	return root != "" && len(root) <= 6 && root[0] >= 'A' && strings.Trim(root, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.") == ""
}

// Symbol is the OCC symbol, unpadded, as Alpaca writes it.
func (c Contract) Symbol() string {
	right := 'C'
	if c.Right == Put {
		right = 'P'
	}
	return fmt.Sprintf("%s%s%c%08d", c.Root, c.Expiry.Format("060102"), right, c.Strike/occStrikeUnit)
}

// dottedRoots are share classes, whose option roots leave out the dot.
var dottedRoots = map[string]string{"BRKB": "BRK.B", "BFB": "BF.B"}

// OptionRoot is the root of a stock's standard contracts.
func OptionRoot(stock string) string { return strings.ReplaceAll(stock, ".", "") }

// Underlying is the stock's symbol.
func (c Contract) Underlying() string {
	root := strings.TrimRight(c.Root, "0123456789")
	if stock, dotted := dottedRoots[root]; dotted {
		return stock
	}
	return root
}

// Adjusted reports a contract that may not deliver 100 plain shares.
func (c Contract) Adjusted() bool { return strings.ContainsAny(c.Root, "0123456789") }

// Intrinsic is the contract's worth per share at expiry with the stock at spot.
func (c Contract) Intrinsic(spot Price) Price {
	if c.Right == Call {
		return max(spot-c.Strike, 0)
	}
	return max(c.Strike-spot, 0)
}

// String names the contract as traders do: "NVDA January 15 140 call".
func (c Contract) String() string {
	return fmt.Sprintf("%s %s %s %s", c.Root, c.Expiry.Format("January 2"), c.Strike, c.Right)
}

// IsOption tells an OCC symbol from a stock's, which is never as long.
func IsOption(symbol string) bool { return len(symbol) > occTail }

// Underlying is the stock behind an option or stock symbol.
func Underlying(symbol string) string {
	if contract, ok := ParseContract(symbol); ok {
		return contract.Underlying()
	}
	return symbol
}

// Multiplier is the dollars that one unit of the symbol gains when its price gains one.
func Multiplier(symbol string) int64 {
	if IsOption(symbol) {
		return SharesPerContract
	}
	return 1
}

// OptionTick is the price step of a single-leg option order.
func OptionTick(root string, pennyProgram bool, price Price) Price {
	below3 := price.Abs() < 3*Dollar
	switch {
	case root == "SPY" || root == "QQQ" || root == "IWM", pennyProgram && below3:
		return Cent
	case pennyProgram || below3:
		return 5 * Cent
	default:
		return 10 * Cent
	}
}
