package broker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/alpacahq/alpaca-trade-api-go/v3/alpaca"

	"outcry/internal/market"
)

const activitiesPerPage = 100

// Activities is the ledger from the start of a day, in order of time. Lines
// that carry only a date may turn up late, so read recent days again.
func (c *Client) Activities(since market.Date) ([]market.Activity, error) {
	// Lines without a time are filed at midnight UTC, before the day starts in New York.
	request := alpaca.GetAccountActivitiesRequest{After: since.AddDays(-1).At(0, 0), Direction: "asc", PageSize: activitiesPerPage}
	var lines []alpaca.AccountActivity
	seen := map[[2]string]bool{}
	for {
		page, err := c.sdk.GetAccountActivities(request)
		if err != nil {
			return nil, classify(err)
		}
		before := len(seen)
		for _, line := range page {
			if line.ID == "" || line.ActivityType == "" || line.TransactionTime.IsZero() && line.Date.IsZero() {
				return nil, garbled("an activity lacks its id, type or date")
			}
			key := [2]string{line.ID, line.ActivityType}
			if !seen[key] && line.Status != "canceled" && dateOf(line) >= since {
				lines = append(lines, line)
			}
			seen[key] = true
		}
		if len(page) < activitiesPerPage {
			return activitiesOf(lines), nil
		}
		if len(seen) == before {
			return nil, garbled("a page of activities came twice")
		}
		// Two lines can share an id across the page's end, so resume from the id before the last.
		lastRun := slices.IndexFunc(page, func(line alpaca.AccountActivity) bool { return line.ID == page[len(page)-1].ID })
		request.PageToken = page[max(lastRun-1, 0)].ID
	}
}

func dateOf(line alpaca.AccountActivity) market.Date {
	if line.Date.IsZero() {
		return market.DateOf(line.TransactionTime)
	}
	return market.NewDate(line.Date.Year, line.Date.Month, line.Date.Day)
}

func activitiesOf(lines []alpaca.AccountActivity) []market.Activity {
	// Lines without a time close their day. Alpaca lists fills within a millisecond in any order.
	moment := func(line alpaca.AccountActivity) time.Time {
		if line.TransactionTime.IsZero() {
			return dateOf(line).At(24, 0)
		}
		return line.TransactionTime.Truncate(time.Millisecond)
	}
	slices.SortStableFunc(lines, func(a, b alpaca.AccountActivity) int {
		return cmp.Or(moment(a).Compare(moment(b)), a.CumQty.Cmp(b.CumQty))
	})
	activities := make([]market.Activity, len(lines))
	for at, line := range lines {
		if strings.HasPrefix(line.Side, "sell") {
			line.Qty = line.Qty.Abs().Neg()
		}
		activities[at] = market.Activity{
			ID: line.ID, Kind: kindOf(line.ActivityType), Date: dateOf(line), At: line.TransactionTime, Symbol: line.Symbol,
			Quantity: line.Qty, Price: cmp.Or(price(&line.Price), price(&line.PerShareAmount)), Amount: line.NetAmount, OrderID: line.OrderID,
		}
	}
	return activities
}

func kindOf(activityType string) market.ActivityKind {
	switch activityType {
	case "FILL":
		return market.ActivityFill
	case "OPASN":
		return market.ActivityAssignment
	case "OPEXC":
		return market.ActivityExercise
	case "OPEXP":
		return market.ActivityExpiry
	case "OPTRD":
		return market.ActivityDelivery
	case "SPLIT", "OPCA", "MA", "NC", "REO", "REORG":
		return market.ActivitySplit
	case "CSD", "CSW", "TRANS", "JNL", "JNLC", "JNLS", "ACATC", "ACATS", "FOPT", "OCT":
		return market.ActivityTransfer
	case "DIV", "CGD", "DIVCGL", "DIVCGS", "DIVROC", "DIVTXEX":
		return market.ActivityDividend
	case "FEE", "CFEE", "DIVFEE", "PTC":
		return market.ActivityFee
	default:
		return market.ActivityOther
	}
}
