package cli

import "github.com/spf13/cobra"

func voiceCommands() []*cobra.Command { return nil }
