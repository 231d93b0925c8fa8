package confirm

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/advisor/extract"
	"outcry/internal/books/bookstest"
	"outcry/internal/books/pdf"
	"outcry/internal/testenv"
)

func lines(document extract.Document) (all []string) {
	batch := Batch(document)
	for _, row := range batch.Records {
		all = append(all, strings.Join(strings.Fields(fmt.Sprintf("%s | %s settles %s %s %s %s at %s fees %s = %s",
			row.Account, row.Date, row.Settled, row.Effect, row.Quantity, row.Symbol, row.Price, row.Fees, row.Amount)), " "))
	}
	for _, rejection := range batch.Rejections {
		all = append(all, rejection.Reason)
	}
	return all
}

func throughPDF(t *testing.T, cache, text string) []string {
	t.Helper()
	shown, err := pdf.Read(t.Context(), bookstest.PDF(text), cache, 0)
	require.NoError(t, err)
	document, known := Parse(shown.Text)
	require.True(t, known, shown.Text)
	return lines(document)
}

var confirmations = map[string][]string{
	`Fidelity Investments
Brokerage Account Number
*****4321 ROTH IRA
REFERENCE NO.	TYPE	REG.REP.	TRADE DATE	SETTLEMENT DATE	CUSIP NO.
26013-0ABCDE	1*	000	01-13-26	01-14-26	7654321AB
You Sold	CALL (KO) COCA COLA CO FEB 20 26			Principal Amount	220.00
2	$72.5 (100 SHS) OPENING TRANSACTION			Commission	1.30
at 1.1000				Options Fee	0.05
Symbol:				Settlement Amount	218.65
KO260220C72.5
REFERENCE NO.	TYPE	REG.REP.	TRADE DATE	SETTLEMENT DATE	CUSIP NO.
26013-0ABCDF	1*	000	01-13-26	01-14-26	191216100
You Bought	COCA COLA CO			Principal Amount	14,000.00
200	WE HAVE ACTED AS AGENT.			Settlement Amount	14,000.00
at 70.0000
Symbol:
KO`: {
		"Fidelity ROTH IRA 4321 | 2026-01-13 settles 2026-01-14 open -2 KO260220C00072500 at 1.1 fees 1.35 = 218.65",
		"Fidelity ROTH IRA 4321 | 2026-01-13 settles 2026-01-14 200 KO at 70 fees 0 = -14000",
	},
	`Apex Clearing Corporation
ACCOUNT NUMBER: 5AB-04321
YOU SOLD		8ABCDE1	01/13/26	01/14/26	CASH	2	$1.10000
CALL KO 02/20/26 72.50 COCA COLA					PRINCIPAL	$220.00
UNSOLICITED					OPTION FEE	$0.04
OPEN CONTRACT					NET AMOUNT	$219.96`: {"Apex 4321 | 2026-01-13 settles 2026-01-14 open -2 KO260220C00072500 at 1.1 fees 0.04 = 219.96"},
	`E*TRADE Securities LLC
Account Number: XXXX-4321
01/13/22	01/14/22	6 1		BUY	2	$0.10	Cash PRINCIPAL $20.00
CALL KO 02/18/22 62.50 COCA COLA					COMMISSION	$1.30
CLOSING CONTRACT					NET AMOUNT	$21.30`: {"E*TRADE 4321 | 2022-01-13 settles 2022-01-14 close 2 KO220218C00062500 at 0.1 fees 1.3 = -21.3"},
	`E*TRADE from Morgan Stanley
Your Account Number: 123-XXX789-111
Trade Date	Settlement Date	Quantity	Price	Settlement Amount
01/13/2026	01/14/2026	2	1.10
Transaction Type: Sold to Open
Description: CALL KO 02/20/26 72.500			Principal	$220.00
			Commission	$1.30
			Net Amount	$218.70`: {"E*TRADE 9111 | 2026-01-13 settles 2026-01-14 open -2 KO260220C00072500 at 1.1 fees 1.3 = 218.7"},
}

func TestKnownLayoutsThroughPDFium(t *testing.T) {
	cache := bookstest.Cache(t)
	for text, want := range confirmations {
		require.Equal(t, want, throughPDF(t, cache, text))
	}
}

func TestTheTextOfRealConfirmations(t *testing.T) {
	for name, want := range map[string][]string{
		"fidelity/confirm_stock.txt": {
			"Fidelity 1234 | 2023-12-14 settles 2023-12-18 30 GOOG at 133 fees 0 = -3990",
			"Fidelity 1234 | 2023-12-14 settles 2023-12-18 -203 BAM at 39.09 fees 0.07 = 7935.2",
			"Fidelity 1234 | 2023-12-14 settles 2023-12-18 -0.032 BAM at 39.09 fees 0 = 1.25",
			"Fidelity 1234 | 2023-12-14 settles 2023-12-18 80 NTR at 55.3449 fees 0 = -4427.59",
		},
		"firstrade-apex/confirm_option_stc.txt": {"Firstrade 2345 | 2021-11-23 settles 2021-11-24 close -1 PYPL211126P00190000 at 4.4 fees 0.03 = 439.97"},
		"firstrade-apex/confirm_stock_buy.txt":  {"Firstrade 2345 | 2022-06-29 settles 2022-07-01 5 XBI at 74.33 fees 0 = -371.65"},
		"etrade/confirm_2022_extractor_a.txt":   {"E*TRADE 1234 | 2022-02-16 settles 2022-02-18 -15 FOO at 101 fees 20.22 = 1494.78"},
		"etrade/confirm_2024_scrambled.txt":     {"cash check failed: 5 at 150.435 less fees of $5.19 is $746.99, but the cash is $1,000"},
	} {
		text, err := os.ReadFile(testenv.Data(t, filepath.Join("brokers", name)))
		require.NoError(t, err)
		document, known := Parse(string(text))
		require.True(t, known, name)
		require.Equal(t, want, lines(document), name)
		require.Equal(t, want, throughPDF(t, bookstest.Cache(t), strings.ReplaceAll(string(text), "\r", "")), name)
	}
}

func TestATradeThatThePatternsMissMakesTheLayoutUnknown(t *testing.T) {
	_, known := Parse("Apex Clearing\nYOU SOLD KO 1 01/13/26 01/14/26 CASH 2 $1\nNET AMOUNT $2.00\nYOU SOLD SHORT, OTHERWISE PUT\nNET AMOUNT $5.00\n")
	require.False(t, known)
}

func FuzzParse(f *testing.F) {
	for text := range confirmations {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		document, _ := Parse(text)
		require.Len(t, lines(document), len(document.Trades))
	})
}
