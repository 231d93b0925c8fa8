package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/daemon"
	"outcry/internal/market"
)

func practiceCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "practice",
		Short:   "Move the practice market",
		Example: "  outcry practice price NVDA 120\n  outcry practice advance 2d",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	command.AddCommand(&cobra.Command{
		Use:     "price SYMBOL PRICE",
		Short:   "Set a stock's price, and with it its options'",
		Example: "  outcry practice price NVDA 120",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			price, err := market.ParsePrice(strings.TrimPrefix(args[1], "$"))
			if err != nil {
				return err
			}
			return callDesk(cmd, daemon.CallPracticePrice, daemon.PriceMove{Symbol: strings.ToUpper(args[0]), Price: price})
		},
	}, &cobra.Command{
		Use:     "advance DURATION",
		Short:   "Move the practice market's clock forward",
		Example: "  outcry practice advance 90m\n  outcry practice advance 2d\n  outcry practice advance 1w3d4h",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			length, err := parseLongDuration(args[0])
			if err != nil {
				return err
			}
			return callDesk(cmd, daemon.CallPracticeAdvance, length)
		},
	})
	return command
}

var longDuration = regexp.MustCompile(`^(?:(\d{1,3})w)?(?:(\d{1,4})d)?([\d.hms]*)$`)

// parseLongDuration adds weeks and days to what package time reads.
func parseLongDuration(text string) (time.Duration, error) {
	if parts := longDuration.FindStringSubmatch(text); parts != nil {
		weeks, _ := strconv.Atoi(parts[1])
		days, _ := strconv.Atoi(parts[2])
		rest, err := time.ParseDuration(cmp.Or(parts[3], "0"))
		if length := time.Duration(7*weeks+days)*24*time.Hour + rest; err == nil && length > 0 {
			return length, nil
		}
	}
	return 0, fmt.Errorf("%q is not a length of time like 90m, 2d or 1w3d4h", text)
}
