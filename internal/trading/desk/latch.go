package desk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// latchFile keeps the kill switch apart from the journal. It is one disk sector,
// overwritten in place, so that it can be tripped on a full disk.
type latchFile string

const (
	latchSize    = 512
	latchClear   = "clear"
	latchTripped = "halted: "
)

// read returns why trading is halted, or nothing. Whatever is not plainly clear
// is halted, but an account that has never been used has no latch yet.
func (f latchFile) read(newAccount bool) string {
	content, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) && newAccount {
		content, err = []byte(latchClear), f.write("")
	}
	text := string(bytes.TrimSpace(content))
	if reason, tripped := strings.CutPrefix(text, latchTripped); tripped {
		return reason
	}
	if err != nil || text != latchClear {
		return "the latch file could not be read"
	}
	return ""
}

func (f latchFile) write(reason string) error {
	text := latchClear
	if reason != "" {
		text = latchTripped + reason
	}
	file, err := os.OpenFile(string(f), os.O_WRONLY|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(fmt.Appendf(nil, "%-*s", latchSize, text)[:latchSize-1], '\n'))
	return errors.Join(err, file.Truncate(latchSize), file.Close())
}
