package cli

import "github.com/spf13/cobra"

func researchCommands() []*cobra.Command { return nil }
