package datafile

import (
	"cmp"
	"strings"
)

const maxNumberLength = 48

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func allDigits(text string) bool {
	for at := range len(text) {
		if !isDigit(text[at]) {
			return false
		}
	}
	return true
}

var (
	ornaments = strings.NewReplacer("US$", "", "USD", "", "$", "", "−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "’", "'")
	scales    = map[byte]string{'K': "e3", 'k': "e3", 'M': "e6", 'B': "e9", '%': "e-2"}
)

// undress parts a cell into its sign, its digits with their marks, and a power of ten.
func undress(cell string) (sign, figure, power string) {
	figure = cell
	if !isDigit(cell[0]) || !isDigit(cell[len(cell)-1]) || strings.ContainsFunc(cell, func(r rune) bool { return r > '~' }) {
		sign, figure = cutSign(strings.TrimSpace(ornaments.Replace(cell)))
	}
	if figure == "" {
		return sign, figure, ""
	}
	if last := figure[len(figure)-1]; !isDigit(last) && scales[last] != "" {
		return sign, strings.TrimSpace(figure[:len(figure)-1]), scales[last]
	}
	if at := max(strings.IndexByte(figure, 'e'), strings.IndexByte(figure, 'E')); at > 0 {
		exponent := figure[at+1:]
		if digits := strings.TrimLeft(exponent, "+-"); digits != "" && len(digits) <= 2 && len(exponent) <= len(digits)+1 && allDigits(digits) {
			return sign, figure[:at], "e" + exponent
		}
	}
	return sign, figure, ""
}

func cutSign(text string) (sign, rest string) {
	switch {
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		return "-", strings.TrimSpace(text[1 : len(text)-1])
	case strings.HasPrefix(text, "-"):
		return "-", strings.TrimSpace(text[1:])
	case strings.HasSuffix(text, "-"):
		return "-", strings.TrimSpace(text[:len(text)-1])
	default:
		return "", strings.TrimPrefix(text, "+")
	}
}

// plainNumber respells a cell for package strconv, given its decimal mark.
func plainNumber(cell string, decimalMark byte) (string, bool) {
	if len(cell) > maxNumberLength {
		return "", false
	}
	sign, figure, power := undress(cell)
	whole, fraction, ok := splitFigure(figure, decimalMark)
	if !ok {
		return "", false
	}
	if fraction == "" {
		return sign + whole + power, true
	}
	if decimalMark == '.' && len(whole)+1+len(fraction) == len(figure) {
		return sign + figure + power, true
	}
	return sign + whole + "." + fraction + power, true
}

// splitFigure gives the digits on either side of the decimal mark. Other marks
// must stand between groups of three.
func splitFigure(figure string, decimalMark byte) (whole, fraction string, ok bool) {
	whole = figure
	if at := strings.IndexByte(figure, decimalMark); at >= 0 {
		whole, fraction = figure[:at], figure[at+1:]
	}
	if !allDigits(fraction) || whole == "" && fraction == "" {
		return "", "", false
	}
	if allDigits(whole) {
		return whole, fraction, true
	}
	at := strings.IndexAny(whole, ",. '")
	if at < 1 || at > 3 || whole[0] == '0' || (len(whole)-at)%4 != 0 {
		return "", "", false
	}
	for next := at; next < len(whole); next += 4 {
		if whole[next] != whole[at] {
			return "", "", false
		}
	}
	digits := strings.ReplaceAll(whole, whole[at:at+1], "")
	return digits, fraction, len(digits) == at+(len(whole)-at)/4*3 && allDigits(digits)
}

// pollNumbers leans above zero for a decimal point and below for a decimal comma.
func pollNumbers(c *column) (result poll) {
	for row, cell := range c.cells.all() {
		if len(cell) > maxNumberLength || !strings.ContainsAny(cell, ".,") {
			continue
		}
		_, figure, _ := undress(cell)
		_, _, byPoint := splitFigure(figure, '.')
		_, _, byComma := splitFigure(figure, ',')
		switch {
		case byPoint && byComma:
			result.doubt(row)
		case byPoint:
			result.first++
		case byComma:
			result.second++
		}
	}
	return result
}

// settleNumbers asks each column first, then the table, then the container.
func (t *Table) settleNumbers() error {
	polls, tableLean := t.polls(Number, pollNumbers)
	for at, poll := range polls {
		column, lean := &t.columns[at], cmp.Or(poll.lean(), tableLean)
		if lean == 0 && poll.doubtful && !t.origin.pointIsDecimal {
			return t.errorAt(poll.doubtfulRow, "%q under %q is ambiguous: no number in the file shows whether that mark is for decimals or thousands; save the file with commas between its columns, or as xlsx",
				column.cells.at(poll.doubtfulRow), t.Header[column.place])
		}
		column.decimalMark = '.'
		if lean < 0 {
			column.decimalMark = ','
		}
	}
	return nil
}
