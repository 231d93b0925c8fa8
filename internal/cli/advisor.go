package cli

import "github.com/spf13/cobra"

func advisorCommands() []*cobra.Command { return nil }
