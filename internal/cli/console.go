package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"outcry/internal/cli/interview"
	"outcry/internal/dialog"
	"outcry/internal/jobs"
)

// console is the conversation as `outcry run` shows it.
type console struct {
	in     io.Reader
	out    io.Writer
	asJSON bool
	// editor is nil unless someone is at a terminal.
	editor *term.Terminal
}

func openConsole(cmd *cobra.Command, prompt string) (c *console, restore func()) {
	c = &console{in: cmd.InOrStdin(), out: cmd.OutOrStdout(), asJSON: wantsJSON(cmd)}
	input, typing := terminalOf(c.in)
	output, watching := terminalOf(c.out)
	if !typing {
		return c, func() {}
	}
	// Reading a terminal from the background would stop the process, and its stops with it.
	if group, err := unix.IoctlGetInt(input, unix.TIOCGPGRP); err != nil || group != unix.Getpgrp() {
		c.in = strings.NewReader("")
		return c, func() {}
	}
	if !watching || c.asJSON {
		return c, func() {}
	}
	before, err := term.MakeRaw(input)
	if err != nil {
		return c, func() {}
	}
	c.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{c.in, c.out}, prompt)
	if width, height, err := term.GetSize(output); err == nil && width > 0 {
		_ = c.editor.SetSize(width, height)
	}
	screen := c.out
	c.out = c.editor
	return c, func() { _, _ = fmt.Fprint(screen, "\r\x1b[K"); _ = term.Restore(input, before) }
}

// read takes typed turns. At a terminal, Ctrl-C or Ctrl-D calls quit; the end
// of a pipe does not, since a service has no input at all.
func (c *console) read(ctx context.Context, conversation *dialog.Dialog, quit func()) {
	take := func(text string) {
		if strings.TrimSpace(text) == "" {
			return
		}
		if _, err := conversation.Type(ctx, dialog.Input{Text: text}); err != nil && ctx.Err() == nil {
			c.show(dialog.Line{Reply: dialog.Fail(err)})
		}
	}
	if c.editor == nil {
		if err := eachLine(c.in, take); !errors.Is(err, io.EOF) {
			c.show(dialog.Line{Reply: dialog.Fail(fmt.Errorf("no more turns are read from standard input: %w", err))})
		}
		return
	}
	defer quit()
	for {
		text, err := c.editor.ReadLine()
		if err != nil {
			return
		}
		// A slow answer must not keep the user from typing "halt trading".
		go take(text)
	}
}

// eachLine cuts an endless line short, though still too long to be taken for
// a turn, and reads on: the next line may be "halt trading".
func eachLine(input io.Reader, take func(string)) error {
	lines := bufio.NewReaderSize(input, 64<<10)
	for wasCut := false; ; {
		line, cut, err := lines.ReadLine()
		if err != nil {
			return err
		}
		if !wasCut {
			take(string(line))
		}
		wasCut = cut
	}
}

func (c *console) show(event any) {
	if line, isLine := event.(dialog.Line); isLine && c.asJSON {
		_ = json.NewEncoder(c.out).Encode(line)
	} else if text := c.describe(event); text != "" && !c.asJSON {
		_, _ = fmt.Fprintln(c.out, printable(text))
	}
}

func (c *console) describe(event any) string {
	switch event := event.(type) {
	case jobs.Job:
		if event.State == jobs.Running && event.Progress != "" {
			return "        ... " + event.Progress
		}
	case dialog.Line:
		text := strings.ReplaceAll(event.Text, "\n", "\n        ")
		switch {
		case event.Source == dialog.Typed && c.editor != nil:
		case event.Source != "":
			return "you     " + text
		case event.Urgent:
			return "OUTCRY! " + text
		case event.Outcome == dialog.Staged && c.editor != nil:
			return "outcry  " + text + "\n        " + confirmHint
		default:
			return "outcry  " + text
		}
	}
	return ""
}

const confirmHint = `("send it" sends this; "cancel" drops it)`

// printable keeps text from news or a model from steering the terminal.
func printable(text string) string {
	return strings.Map(func(character rune) rune {
		if character != '\n' && (unicode.IsControl(character) || unicode.Is(unicode.Bidi_Control, character)) {
			return ' '
		}
		return character
	}, text)
}

func terminalOf(stream any) (descriptor int, isTerminal bool) {
	if !interview.IsTerminal(stream) {
		return 0, false
	}
	return int(stream.(*os.File).Fd()), true
}
