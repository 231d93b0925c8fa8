// Package risk judges entries: the rules gate looks at one order, the breakers
// at the portfolio with that order in it. It also works out what counts as an
// exit, which neither may refuse. It is pure, and whatever is unknown denies.
package risk

import (
	"fmt"
	"slices"
	"strings"
)

// Check is the outcome of one rule.
type Check struct {
	Code     string `json:"code"`
	Passed   bool   `json:"passed"`
	Observed string `json:"observed"`
	Limit    string `json:"limit"`
	// Reason is a sentence for the user, given when the check failed.
	Reason string `json:"reason,omitempty"`
}

// Checks is every rule that applied to an order.
type Checks []Check

// Failed is the checks that deny the order.
func (c Checks) Failed() Checks {
	return slices.DeleteFunc(slices.Clone(c), func(check Check) bool { return check.Passed })
}

// Passed reports that none does.
func (c Checks) Passed() bool {
	return !slices.ContainsFunc(c, func(check Check) bool { return !check.Passed })
}

// Reasons joins the sentences of the first few failed checks.
func (c Checks) Reasons(most int) string {
	var reasons []string
	for _, check := range c.Failed() {
		if len(reasons) < most && !slices.Contains(reasons, check.Reason) {
			reasons = append(reasons, check.Reason)
		}
	}
	return strings.Join(reasons, " ")
}

// Deny is a failed check of something that has no measure.
func Deny(code, observed, wanted, reason string) Check {
	return Check{Code: code, Observed: observed, Limit: wanted, Reason: reason}
}

// measure records a comparison. Its reason takes the observed value and then the limit.
func (c *Checks) measure(code string, passed bool, observed, limit any, reason string) {
	check := Check{Code: code, Passed: passed, Observed: fmt.Sprint(observed), Limit: fmt.Sprint(limit)}
	if !passed {
		check.Reason = fmt.Sprintf(reason, check.Observed, check.Limit)
	}
	*c = append(*c, check)
}

// require records a condition whose reason is already a whole sentence.
func (c *Checks) require(passed bool, denial Check) {
	if passed {
		denial.Passed, denial.Observed, denial.Reason = true, denial.Limit, ""
	}
	*c = append(*c, denial)
}
