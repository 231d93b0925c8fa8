package cli

import "github.com/spf13/cobra"

func upkeepCommands() []*cobra.Command {
	return []*cobra.Command{initCommand(), doctorCommand(), modelsCommand(), backupCommand(), restoreCommand(), versionCommand()}
}
