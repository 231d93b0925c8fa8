package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"outcry/internal/account"
	"outcry/internal/backup"
	"outcry/internal/config"
)

// preparedHome does not read config.yaml, whose damage may be the reason for a backup or a restore.
func preparedHome() (config.Home, error) {
	home, err := config.FindHome()
	if err != nil {
		return home, err
	}
	return home, home.Prepare()
}

func backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup [FILE or FOLDER]",
		Short:   "Save the settings, notes and databases in one file",
		Long:    "Save the settings, notes and databases in one private zip file. The keys are left out. The daemon may be running.",
		Example: "  outcry backup\n  outcry backup /mnt/usb\n  outcry backup before-live.zip",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, err := preparedHome()
			if err != nil {
				return err
			}
			path := append(args, ".")[0]
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				path = filepath.Join(path, backup.NamePrefix+time.Now().Format("2006-01-02-150405")+".zip")
			}
			summary, err := backup.Save(cmd.Context(), home, path)
			if err != nil {
				return err
			}
			return show(cmd, summary, fmt.Sprintf("Saved %d files in %s. Your keys are not in it.", summary.Files, path))
		},
	}
}

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Put back the files of a backup",
		Long: "Put back the files of a backup, and keep the ones that they replace. The daemon must be stopped first.\n" +
			"Each account comes back halted, since the broker has moved on.",
		Example: "  outcry restore outcry-backup-2027-01-04-170000.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, err := preparedHome()
			if err != nil {
				return err
			}
			release, err := account.Choice{}.Lock(home)
			if err != nil {
				return fmt.Errorf("%w; stop it before a restore", err)
			}
			defer release()
			summary, err := backup.Restore(cmd.Context(), home, args[0], time.Now())
			if err != nil {
				return err
			}
			return show(cmd, summary, fmt.Sprintf("Restored %d files. The ones that they replaced are in %s.\n"+
				"Each account that has been used is halted: start the daemon, compare `outcry status` with the broker, then run `outcry resume`.",
				summary.Files, summary.Replaced))
		},
	}
}
