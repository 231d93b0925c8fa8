package daemon

import (
	"io"
	"strings"

	"github.com/rs/zerolog"
	"gopkg.in/natefinch/lumberjack.v2"

	"outcry/internal/account"
)

const (
	logFileMegabytes = 10
	oldLogFiles      = 3
)

// openLog starts a log that stays under 40 MB, whatever is written to it.
func openLog(path string, keys account.Keys, level zerolog.Level) (zerolog.Logger, io.Closer) {
	file := &lumberjack.Logger{Filename: path, MaxSize: logFileMegabytes, MaxBackups: oldLogFiles}
	var out io.Writer = file
	if keys != (account.Keys{}) {
		out = redactor{file, strings.NewReplacer(keys.Secret, "[key]", keys.ID, "[key]")}
	}
	return zerolog.New(out).Level(level).With().Timestamp().Logger(), file
}

// redactor is for errors from outside, which may quote a request.
type redactor struct {
	out  io.Writer
	keys *strings.Replacer
}

func (r redactor) Write(line []byte) (int, error) {
	_, err := io.WriteString(r.out, r.keys.Replace(string(line)))
	return len(line), err
}
