package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"outcry/internal/backup"
	"outcry/internal/books"
	"outcry/internal/dialog"
	"outcry/internal/lab"
	"outcry/internal/market"
	"outcry/internal/market/earnings"
	"outcry/internal/models"
	"outcry/internal/store"
	"outcry/internal/trading/risk"
	"outcry/internal/trading/strategy"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
	"outcry/internal/watch"
	"outcry/internal/web"
)

const (
	fixLine   = "Correct that line, or delete it to get the default."
	fixFolder = "Make that folder yours and writable, or point OUTCRY_HOME at another."
	// lowDiskBytes is early enough to act before a journal write fails and halts entries.
	lowDiskBytes = 1 << 30
)

func (e *exam) checkSettings() {
	_, listening := dialog.ListeningFor(e.settings, market.Practice)
	_, profile := models.Open(e.home, e.settings)
	_, rules := strategy.ReadRules(filepath.Join(e.home.Notes(), strategy.NoteName))
	_, research := lab.New(e.home, e.settings)
	_, reports := earnings.Open(e.home.Notes())
	sound := true
	for _, err := range []error{
		listening, profile, rules, research, reports,
		e.settings.Section("books", &books.Settings{}),
		e.settings.Section("breakers", &risk.Limits{}),
		e.settings.Section("dashboard", &web.Settings{}),
		e.settings.Section("watch", &watch.Settings{}),
		e.settings.Section("voice", &voice.Settings{}),
		e.settings.Section("words", &intent.Settings{}),
	} {
		sound = !e.failedOn(err, fixLine) && sound
	}
	if sound {
		e.pass("%s and the strategy and earnings notes are sound", e.home.File())
	}
}

func (e *exam) checkFiles() {
	var disk syscall.Statfs_t
	if e.failedOn(tryWrite(e.home.Data), fixFolder) || e.failedOn(syscall.Statfs(e.home.Data, &disk), fixFolder) {
		return
	}
	free := float64(disk.Bavail) * float64(disk.Bsize)
	if room := fmt.Sprintf("%s has %.1f GiB free", e.home.Data, free/(1<<30)); free < lowDiskBytes {
		e.warn(room, "Free some space: entries halt when the journal cannot be written.")
	} else {
		e.pass("%s", room)
	}
	databases, err := backup.Databases(e.home)
	e.failedOn(err, fixFolder)
	for _, path := range databases {
		if err := store.CheckIntact(e.ctx, path); err != nil {
			e.fail(fmt.Sprintf("%s: %v", path, err), "Stop the daemon and run `outcry restore` with your latest backup.")
		} else {
			e.pass("%s is intact", path)
		}
	}
}

func tryWrite(folder string) error {
	file, err := os.CreateTemp(folder, ".doctor-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.WriteString("written"); err != nil {
		return err
	}
	return file.Sync()
}
