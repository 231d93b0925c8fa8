package cli

import "github.com/spf13/cobra"

func booksCommands() []*cobra.Command { return nil }
