package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/cli/interview"
	"outcry/internal/cli/walkthrough"
	"outcry/internal/market"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Walk through keys, sound, voice, limits and core holdings",
		Long: "Walk through keys, sound, voice, limits and core holdings. Enter keeps the value shown, and each\n" +
			"answer is saved as it is given. The daemon must be stopped first.",
		Example: "  outcry init",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, settings, err := openHome()
			if err != nil {
				return err
			}
			guide := walkthrough.Guide{Ask: interview.New(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr()), Home: home, Settings: settings}
			guide.Ask.Tell("Enter keeps the value in brackets.\n")
			if err := chooseAccount(guide); err != nil {
				return err
			}
			release, err := account.Choice{}.Lock(home)
			if err != nil {
				return err
			}
			defer release()
			if err := guide.Sound(cmd.Context()); err != nil {
				return err
			}
			if err := guide.Limits(); err != nil {
				return err
			}
			return show(cmd, map[string]string{"settings": home.File(), "notes": home.Notes()},
				"\nSaved. Everything else is in "+home.File()+" and "+home.Notes()+".\nNext: `outcry doctor`, then `outcry run`.")
		},
	}
}

func chooseAccount(guide walkthrough.Guide) error {
	kinds := []market.AccountKind{market.Practice, market.Paper, market.Live}
	current, unusable := account.Choose(guide.Home, guide.Settings)
	index, err := guide.Ask.Pick("Which account?", []string{
		"practice: the built-in broker, with no keys",
		"paper: Alpaca, with pretend money",
		"live: Alpaca, with your money",
	}, max(0, slices.Index(kinds, current.Kind)))
	if err != nil || kinds[index] == current.Kind && unusable == nil {
		return err
	}
	return changeAccount(guide.Ask, guide.Home, kinds[index], false)
}
