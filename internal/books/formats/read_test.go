package formats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"outcry/internal/books/ledger"
	"outcry/internal/books/record"
)

func lines(batch *record.Batch) (all []string) {
	for _, row := range batch.Records {
		all = append(all, strings.Join(strings.Fields(fmt.Sprintf("%s | %s %s %s %s %s at %s fees %s = %s",
			row.Account, row.Date, row.Kind, row.Effect, row.Quantity, row.Symbol, row.Price, row.Fees, row.Amount)), " "))
	}
	for _, rejection := range batch.Rejections {
		all = append(all, fmt.Sprintf("row %d: %s", rejection.Line, rejection.Reason))
	}
	return all
}

const schwabHeader = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n"

var exports = []struct {
	name, text string
	want       []string
}{
	{"Roth_IRA_XXX123_Transactions_20250401.csv", schwabHeader +
		`03/24/2025 as of 03/21/2025,Assigned,BRKB 03/21/2025 500.00 C,CALL BERKSHIRE,1,,,
03/24/2025 as of 03/21/2025,Sell,BRK/B,BERKSHIRE,100,$500.00,$1.39,"$49,998.61"
02/14/2025,Buy,SWVXX,MONEY FUND,50,$1.00,,-$50.00
02/13/2025,Sell to Open,XYZ 03/21/2025 50.00 C,CALL,2,$1.10,$1.32,$218.70
02/13/2025,Frobnicate,XYZ,XYZ INC,5,,,
02/31/2025,Buy,XYZ,XYZ INC,5,$10,,-$50
02/13/2025,Sell to O`, []string{
		"Schwab Roth IRA 123 | 2025-02-14 cash 0 SWVXX at 1 fees 0 = -50",
		"Schwab Roth IRA 123 | 2025-03-21 trade -100 BRK.B at 500 fees 1.39 = 49998.61",
		"Schwab Roth IRA 123 | 2025-03-21 assign 1 BRKB250321C00500000 at 0 fees 0 = 0",
		"row 5: cash check failed: 2 at 1.1 less fees of $1.32 is $218.68, but the cash is $218.70",
		`row 6: the action "Frobnicate" on XYZ is not one that Outcry knows`,
		`row 7: "02/31/2025" under "Date" is not a date`,
		"row 8: it has no amount; the file may be cut off",
	}},
	{"History_for_Account_Z12345678.csv", `

Run Date,Action,Symbol,Description,Type,Quantity,Price ($),Commission ($),Fees ($),Accrued Interest ($),Amount ($),Cash Balance ($),Settlement Date
02/23/2026,"ASSIGNED as of Feb-20-2026 CALL (ET) ENERGY TRANSFER FEB 20 26 $17.5 (100 SHS) (Cash)", -ET260220C17.5,"CALL (ET) ENERGY TRANSFER FEB 20 26 $17.5 (100 SHS)",Cash,1,,,,,0.00,Processing,
02/23/2026,"YOU SOLD ASSIGNED CALLS AS OF 02-20-26 ENERGY TRANSFER (ET) (Cash)",ET,"ENERGY TRANSFER",Cash,-100,17.5,,0.05,,1749.95,9,02/23/2026
02/17/2026,"EXPIRED PUT (F) FORD FEB 13 26 $11 as of 2026-02-13 (Cash)",#NAME?,"PUT (F) FORD FEB 13 26 $11 (100 SHS)",Cash,2,,,,,0.00,9,
02/10/2026,"DISTRIBUTION ENERGY TRANSFER (ET) (Cash)",ET,"ENERGY TRANSFER",Shares,50,,,,,875.00,9,
02/09/2026,"DIVIDEND RECEIVED ENERGY TRANSFER (ET) (Cash)",ET,"ENERGY TRANSFER",Cash,0.000,,,,,16.50,9,

"Date downloaded 02/24/2026 9:00 am"`, []string{
		"Fidelity 5678 | 2026-02-09 dividend 0 ET at 0 fees 0 = 16.5",
		"Fidelity 5678 | 2026-02-10 reorg 50 ET at 0 fees 0 = 875",
		"Fidelity 5678 | 2026-02-13 expire 2 F260213P00011000 at 0 fees 0 = 0",
		"Fidelity 5678 | 2026-02-20 trade -100 ET at 17.5 fees 0.05 = 1749.95",
		"Fidelity 5678 | 2026-02-20 assign 1 ET260220C00017500 at 0 fees 0 = 0",
	}},
	{"robinhood.csv", `"Activity Date","Process Date","Settle Date","Instrument","Description","Trans Code","Quantity","Price","Amount"
"1/16/2026","1/16/2026","1/20/2026","NFLX","NFLX 1/16/2026 Put $1,040.00","OASGN","1","",""
"1/16/2026","1/16/2026","1/20/2026","NFLX","Netflix
CUSIP: 64110L106
1 NFLX Option Assigned","Buy","100","$1,040.00","($104,000.00)"
"1/13/2026","1/13/2026","1/14/2026","ABC","Abc Inc","SPR","100S","",""
"1/13/2026","1/13/2026","1/14/2026","ABC","ABC March Put","STO","1","$1.00","$99.95"
"1/13/2026","1/13/2026","1/14/2026","ABC","ABC 3/20/2026 Put $9.00","STO","1","$1.00","$999.50"`, []string{
		"Robinhood | 2026-01-13 reorg -100 ABC at 0 fees 0 = 0",
		"Robinhood | 2026-01-16 trade 100 NFLX at 1040 fees 0 = -104000",
		"Robinhood | 2026-01-16 assign 1 NFLX260116P01040000 at 0 fees 0 = 0",
		`row 7: no option can be read from "ABC ABC March Put"`,
		"row 8: cash check failed: 1 at 1 is $100 before fees, but the cash is $999.50",
	}},
	{"tastytrade.csv", `Date,Type,Sub Type,Action,Symbol,Instrument Type,Description,Value,Quantity,Average Price,Commissions,Fees,Multiplier,Order #,Total,Currency
2025-03-22T06:00:00+0900,Receive Deliver,Cash Settled Assignment,,XSP   250321P00560000,Equity Option,Cash settlement,-350.00,1,,--,-5.00,100,,-355.00,USD
2025-03-14T01:00:00+0900,Trade,Sell to Open,SELL_TO_OPEN,./ESM5 E3AH5 250317P5500,Future Option,Sold 1,500.00,1,500.00,-1.25,-0.87,1,7,497.88,USD
2025-03-14T00:00:00+0900,Trade,Sell to Open,SELL_TO_OPEN,XSP   250321P00560000,Equity Option,Sold 1,200.00,1,200.00,-1.00,-0.13,100,6,198.87,USD
2025-03-14T00:00:00+0900,Trade,Sell to Open,SELL_TO_OPEN,XSP   250321P00560000,Equity Option,Sold 1,200.00,1,200.00,-1.00,-0.13,100,6,189.87,USD`, []string{
		"tastytrade | 2025-03-13 trade open -1 XSP250321P00560000 at 2 fees 1.13 = 198.87",
		"tastytrade | 2025-03-13 other open -1 ./ESM5 E3AH5 250317P5500 at 5 fees 2.12 = 497.88",
		"tastytrade | 2025-03-21 settlement 1 XSP250321P00560000 at 0 fees 5 = -355",
		"row 5: cash check failed: 1 at 2 less fees of $1.13 is $198.87, but the cash is $189.87",
	}},
	{"tastyworks.csv", `Date/Time,Transaction Code,Transaction Subcode,Symbol,Buy/Sell,Open/Close,Quantity,Expiration Date,Strike,Call/Put,Price,Fees,Amount,Description,Account Reference
03/19/2021 10:00 PM,Receive Deliver,Expiration,KO,,,2,03/19/2021,52.5,C,,0.00,0,Removal of 2 KO 03/19/21 Call 52.50 due to expiration.,Individual...39
02/16/2021 4:41 PM,Trade,Sell to Open,KO,Sell,Open,2,03/19/2021,52.5,C,0.6,2.284,120,Sold 2 KO 03/19/21 Call 52.50 @ 0.60,Individual...39`, []string{
		"tastytrade | 2021-02-16 trade open -2 KO210319C00052500 at 0.6 fees 2.284 = 117.716",
		"tastytrade | 2021-03-19 expire 2 KO210319C00052500 at 0 fees 0 = 0",
	}},
	{"statement.csv", `Statement,Header,Field Name,Field Value
Statement,Data,Period,"January 1, 2025 - June 30, 2025"
Account Information,Header,Field Name,Field Value
Account Information,Data,Account,U7654321
Account Information,Data,Customer Type,IRA Roth New
Open Positions,Header,DataDiscriminator,Asset Category,Currency,Symbol,Quantity,Mult,Cost Price,Cost Basis,Close Price,Value
Open Positions,Data,Summary,Stocks,USD,KO,200,1,30,6000,35,7000
Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,C. Price,Proceeds,Comm/Fee,Basis,Realized P/L,Code
Trades,Data,Order,Stocks,USD,BRK B,"2025-01-13, 10:00:00","1,000",400,400,-400000,-5,400005,0,O;P
Trades,SubTotal,,Stocks,USD,BRK B,,"1,000",,,-400000,-5,400005,0,
Trades,Data,Order,Equity and Index Options,USD,KO 21FEB25 62.5 C,"2025-02-21, 16:20:00",1,0,0,0,0,50,50,C;Ep
Trades,Total,,Stocks,USD,,,,,,-400000,-5,400005,0,
Corporate Actions,Header,Asset Category,Currency,Report Date,Date/Time,Description,Quantity,Proceeds,Value,Realized P/L,Code
Corporate Actions,Data,Stocks,USD,2025-06-10,"2025-06-09, 20:25:00","KO(US1912161007) Split 2 for 1 (KO, COCA-COLA CO, US1912161007)",100,0,0,0,
Corporate Actions,Data,Total,,,,,,0,0,0,
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2025-06-20,KO(US1912161007) Cash Dividend USD 0.25 per Share,50
Dividends,Data,Total,,,50
Codes,Header,Code,Meaning
Codes,Data,A,Assignment`, []string{
		"IBKR IRA Roth New 4321 | 2025-01-13 trade open 1000 BRK.B at 400 fees 5 = -400005",
		"IBKR IRA Roth New 4321 | 2025-02-21 expire 1 KO250221C00062500 at 0 fees 0 = 0",
		"IBKR IRA Roth New 4321 | 2025-06-10 reorg 100 KO at 0 fees 0 = 0",
		"IBKR IRA Roth New 4321 | 2025-06-20 dividend 0 KO at 0 fees 0 = 50",
	}},
	{"flex.xml", `<?xml version="1.0"?><FlexQueryResponse type="AF"><Trades>
<Trade accountId="U7654321" currency="USD" assetCategory="OPT" symbol="KO    250221C00062500" tradeDate="20250113" buySell="SELL" quantity="-2" tradePrice="0.5" proceeds="100" ibCommission="-1.3" openCloseIndicator="O" notes="" levelOfDetail="EXECUTION"/>
<Order accountId="U7654321" currency="USD" assetCategory="OPT" symbol="KO    250221C00062500" tradeDate="20250113" buySell="SELL" quantity="-2" tradePrice="0.5" proceeds="100" ibCommission="-1.3" openCloseIndicator="O" notes="" levelOfDetail="ORDER"/>
<Trade accountId="U7654321" currency="USD" assetCategory="OPT" symbol="KO    250221C00062500" tradeDate="20250221" buySell="BUY" quantity="2" tradePrice="0" proceeds="0" ibCommission="0" openCloseIndicator="C" notes="A" levelOfDetail="EXECUTION"/>
<Trade accountId="U7654321" currency="USD" assetCategory="STK" symbol="KO" tradeDate="20250221" buySell="SELL" quantity="-200" tradePrice="62.5" proceeds="1250" ibCommission="0" openCloseIndicator="C" notes="A" levelOfDetail="EXECUTION"/>
</Trades></FlexQueryResponse>`, []string{
		"IBKR 4321 | 2025-01-13 trade open -2 KO250221C00062500 at 0.5 fees 1.3 = 98.7",
		"IBKR 4321 | 2025-02-21 assign 2 KO250221C00062500 at 0 fees 0 = 0",
		"row 5: cash check failed: 200 at 62.5 less fees of $0 is $12,500, but the cash is $1,250",
	}},
	{"merrill.csv", `"Exported on: 02/20/2026 01:50 PM ET"
"Selected account(s):CMA-Edge 50X-12345"

"Trade Date" ,"Settlement Date" ,"Account" ,"Description" ,"Type" ,"Symbol/ CUSIP" ,"Quantity" ,"Price" ,"Amount" ," "
"02/16/2026" ,"02/17/2026" ,"CMA-Edge 50X-12345" ,"Option Assigned CALL XYZ 00432.5 SAMPLE INC EXP 02-13-26" ,"" ,"XYZ#B1326C432500" ,"1" ,"" ,"$0.00" ,""
"02/13/2026" ,"02/17/2026" ,"CMA-Edge 50X-12345" ,"Option Expired" ,"" ,"ABC#N1326D130000" ,"1" ,"" ,"$0.00" ,""
"02/13/2026" ,"02/17/2026" ,"CMA-Edge 50X-12345" ,"Sale  SAMPLE INC" ,"" ,"XYZ" ,"-100" ,"$432.50" ,"$43,248.80" ,""
"Total activity from 02/01/2026" ,"" ,"" ,"" ,"" ,"" ,"" ,"" ,"$43,248.80" ,""`, []string{
		"Merrill CMA-Edge 2345 | 2026-02-13 trade -100 XYZ at 432.5 fees 1.2 = 43248.8",
		"Merrill CMA-Edge 2345 | 2026-02-13 expire 1 ABC260213P00013000 at 0 fees 0 = 0",
		"Merrill CMA-Edge 2345 | 2026-02-13 assign 1 XYZ260213C00432500 at 0 fees 0 = 0",
	}},
	{"tracker.csv", `Trade_ID,Account,Call/Put,Underlying_Ticker,Option_Symbol,Action_(STO/BTC/Expire/Assign),Expiration_Date,Strike,Contracts,Premium_per_Contract,Fees_per_Contract,Net_Cash,Trade_Date
TRD-20260124-001,Joint,Call,aapl,N/A,STO,2/20/2026,250,10,0.55,0.67,543.35,1/23/2026
TRD-20260130-001,Joint,Call,AAPL,AAPL 02/20/2026 250.00 C,BTC,2/20/2026,250,1,0.10,0.66,10.66,1/30/2026
TRD-20260130-002,Joint,Call,AAPL,AAPL260220C00255000,BTC,2/20/2026,250,1,0.10,0.66,-10.66,1/30/2026
TRD-20260130-003,Joint,Call,AAPL,N/A,STO,2/20/2026,250,1,55,0.66,54.34,1/30/2026
TRD-20260130-004,Joint,Call,AAPL,N/A,STO,2/20/2026,250,1,1,0.66,99.34,`, []string{
		"Joint | 2026-01-23 trade open -10 AAPL260220C00250000 at 0.55 fees 6.65 = 543.35",
		"Joint | 2026-01-30 trade close 1 AAPL260220C00250000 at 0.1 fees 0.66 = -10.66",
		"row 4: Option_Symbol is the AAPL February 20 255 call, but the other columns give the AAPL February 20 250 call",
		"row 5: cash check failed: 1 at 55 less fees of $0.66 is $5,499.34, but the cash is $54.34",
		"row 6: date is empty",
	}},
}

func TestExports(t *testing.T) {
	for _, export := range exports {
		t.Run(export.name, func(t *testing.T) {
			batch, err := Read(export.name, []byte(export.text))
			require.NoError(t, err)
			require.Equal(t, export.want, lines(batch))
		})
	}
}

func TestCopiesSavedAgainGiveTheSameRecords(t *testing.T) {
	original := schwabHeader + `04/07/2025 as of 04/04/2025,Expired,XYZ 04/04/2025 50.00 C,CALL,20,,,
03/13/2025,Sell to Open,XYZ 04/04/2025 50.00 C,CALL,20,$1.10,$13.20,"$2,186.80"
`
	want, err := Read("a.csv", []byte(original))
	require.NoError(t, err)
	windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(original, "\n", "\r\n"))
	for name, text := range map[string]string{
		"Windows":                      windows,
		"a title and an empty column":  "Transactions for account Individual as of today\n" + strings.ReplaceAll(original, "\n", ",\n"),
		"dates as a spreadsheet's own": strings.ReplaceAll(original, "03/13/2025", "45729"),
		"German": strings.ReplaceAll(schwabHeader, ",", ";") + "04/07/2025 as of 04/04/2025;Expired;XYZ 04/04/2025 50.00 C;CALL;20;;;\n" +
			"13.03.2025;Sell to Open;XYZ 04/04/2025 50.00 C;CALL;20;1,1;13,2;2.186,80\n",
	} {
		got, err := Read("a.csv", []byte(text))
		require.NoError(t, err, name)
		require.Equal(t, lines(want), lines(got), name)
	}
}

func TestAFooterThatDisagreesIsReported(t *testing.T) {
	batch, err := Read("a.csv", []byte(schwabHeader+"03/13/2025,Credit Interest,,,,,,$1.00\nTransactions Total,,,,,,,$3.00\n"))
	require.NoError(t, err)
	require.Equal(t, 1, batch.Rows)
	require.Contains(t, batch.Notes[0], "add up to $1, but the file's own total is $3")
}

func TestTheWrongFileIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"Positions for account X\nSymbol,Description,Qty (Quantity),Price,Mkt Val (Market Value),Cost Basis\nXYZ,X,1,2,2,1\n": "a list of positions",
		"Symbol,Action,Quantity,Status,Order Number\nXYZ,Buy,1,Filled,7\n":                                                    "a list of orders",
		"Date,Open,High,Low,Close,Volume\n2025-01-02,1,1,1,1,1\n":                                                             "a table of prices",
		"Date,Symbol,Side,Quantity,Price\n2025-01-02,XYZ,Sell,100,5\n":                                                        "lists trades, but it is not a history from",
		"Symbol,Shares,Acquired\nXYZ,100,2025-01-02\n":                                                                        "no column named Cost_Basis",
		"Activity Date,Instrument,Description,Trans Code,Quantity,Price\n":                                                    `no column named "Amount", which Robinhood activity needs`,
		"Statement,Header,Field Name,Field Value\nStatement,Data,Title,Activity\n":                                            "no Trades section",
		`{"BrokerageTransactions": []}`:                                                                                       "download the history as CSV",
		"<html><body>Please log in</body></html>":                                                                             "web page",
		`<FlexQueryResponse><Trades><Trade symbol="KO`:                                                                        "cut off",
		"": "is empty",
	} {
		_, err := Read("a.csv", []byte(text))
		require.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, export := range exports {
		f.Add([]byte(export.text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		batch, err := Read("a.csv", content)
		if err != nil {
			return
		}
		kept := 0
		for _, row := range batch.Records {
			if !row.Supports() {
				kept++
			}
		}
		require.Equal(t, batch.Rows, kept+len(batch.Rejections))
		ledger.Replay(record.Merge([]*record.Source{{Records: batch.Records}}), ledger.Options{})
	})
}
