package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/cli/interview"
	"outcry/internal/config"
	"outcry/internal/market"
)

func accountCommand() *cobra.Command {
	var newKeys bool
	command := &cobra.Command{
		Use:   "account [practice|paper|live]",
		Short: "Show or change which account Outcry trades",
		Long: "Show or change which account Outcry trades. Paper and live ask for Alpaca keys if there are none,\n" +
			"and live asks you to type an acknowledgement. The daemon must be stopped first.",
		Example:   "  outcry account\n  outcry account paper\n  outcry account live --new-keys",
		ValidArgs: []string{string(market.Practice), string(market.Paper), string(market.Live)},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, settings, err := openHome()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				if err := changeAccount(interview.New(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr()), home, market.AccountKind(args[0]), newKeys); err != nil {
					return err
				}
				if settings, err = config.Load(home); err != nil {
					return err
				}
			}
			choice, err := account.Choose(home, settings)
			if err != nil {
				return err
			}
			return show(cmd, choice, choice.String())
		},
	}
	command.Flags().BoolVar(&newKeys, "new-keys", false, "ask for keys even if some are saved")
	return command
}

func changeAccount(ask *interview.Interview, home config.Home, kind market.AccountKind, newKeys bool) error {
	release, err := account.Choice{}.Lock(home)
	if err != nil {
		return fmt.Errorf("%w; stop it before changing the account", err)
	}
	defer release()
	if kind != market.Practice {
		if err := ensureKeys(ask, home, kind, newKeys); err != nil {
			return err
		}
	}
	typed := ""
	if kind == market.Live {
		ask.Tell("Orders will use real money. Outcry can mishear, and cannot stop a loss while it is off.")
		keep := func(answer string) error { typed = answer; return nil }
		if err := ask.Ask(fmt.Sprintf("Type %q:", account.Acknowledgement), "", keep); err != nil {
			return err
		}
	}
	return account.Record(home, kind, typed)
}

func ensureKeys(ask *interview.Interview, home config.Home, kind market.AccountKind, newKeys bool) error {
	_, _, err := account.FindKeys(home, kind)
	if !newKeys && !errors.Is(err, account.ErrNoKeys) {
		return err
	}
	var keys account.Keys
	if keys.ID, err = ask.Secret(fmt.Sprintf("Alpaca %s key id:", kind)); err != nil {
		return err
	}
	if keys.Secret, err = ask.Secret("Secret key:"); err != nil {
		return err
	}
	return account.SaveKeys(home, kind, keys)
}
