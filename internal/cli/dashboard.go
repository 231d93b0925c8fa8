package cli

import (
	"github.com/spf13/cobra"

	"outcry/internal/config"
	"outcry/internal/control"
	"outcry/internal/daemon"
	"outcry/internal/web"
)

func dashboardCommands() []*cobra.Command {
	var onlyPrint bool
	command := &cobra.Command{
		Use:   "dashboard",
		Short: "Open the dashboard, or print a link to it",
		Long: "Open the running daemon's dashboard in your browser. Where there is no desktop, print the link.\n" +
			"A link works once, within an hour. That browser then stays signed in for 30 days.",
		Example: "  outcry dashboard\n  outcry dashboard --print\n  ssh -L 8700:127.0.0.1:8700 box    # then use the link from another machine",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := config.FindHome()
			if err != nil {
				return err
			}
			link, err := control.Call[daemon.Link](cmd.Context(), home.Socket(), daemon.CallDashboard, nil, nil)
			if err != nil {
				return err
			}
			if !onlyPrint && !wantsJSON(cmd) {
				if err = web.OpenBrowser(link.URL); err == nil {
					return show(cmd, link, "The dashboard is opening in your browser.")
				}
				cmd.PrintErrf("Open this link yourself, since %v.\n", err)
			}
			return show(cmd, link, link.URL)
		},
	}
	command.Flags().BoolVar(&onlyPrint, "print", false, "print the link, and open no browser")
	return []*cobra.Command{command}
}
