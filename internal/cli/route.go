package cli

import "github.com/spf13/cobra"

func routeCommands() []*cobra.Command { return nil }
