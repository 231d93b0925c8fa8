// Package interview asks the user questions on the command line.
package interview

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// ErrNoAnswer means that the input ended before a question was answered.
var ErrNoAnswer = errors.New("the input ended before every question was answered")

// Interview is one run of questions.
type Interview struct {
	ctx   context.Context
	in    io.Reader
	lines *bufio.Reader
	out   io.Writer
}

// New asks on out and reads from in, until ctx ends.
func New(ctx context.Context, in io.Reader, out io.Writer) *Interview {
	return &Interview{ctx: ctx, in: in, lines: bufio.NewReader(in), out: out}
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Tell prints a line.
func (i *Interview) Tell(format string, args ...any) { _, _ = fmt.Fprintf(i.out, format+"\n", args...) }

// Ask repeats a question until accept takes the answer. An empty answer means usual.
func (i *Interview) Ask(question, usual string, accept func(answer string) error) error {
	if usual != "" {
		question += " [" + usual + "]"
	}
	for {
		answer, err := i.read(question, i.line)
		if err != nil {
			return err
		}
		if err = accept(cmp.Or(answer, usual)); err == nil {
			return nil
		}
		i.Tell("  %v", err)
	}
}

// YesNo takes only yes, no or their first letters.
func (i *Interview) YesNo(question string, usual bool) (yes bool, err error) {
	err = i.Ask(question+" (yes or no)", map[bool]string{true: "yes", false: "no"}[usual], func(answer string) error {
		switch strings.ToLower(answer) {
		case "y", "yes":
			yes = true
		case "n", "no":
		default:
			return errors.New("Answer yes or no.")
		}
		return nil
	})
	return yes, err
}

// Pick numbers the options from 1 and returns the index of the one chosen.
func (i *Interview) Pick(question string, options []string, usual int) (index int, err error) {
	for at, option := range options {
		i.Tell("  %d. %s", at+1, option)
	}
	err = i.Ask(question, strconv.Itoa(usual+1), func(answer string) error {
		number, err := strconv.Atoi(answer)
		if err != nil || number < 1 || number > len(options) {
			return fmt.Errorf("Answer with a number from 1 to %d.", len(options))
		}
		index = number - 1
		return nil
	})
	return index, err
}

// Secret reads an answer that a terminal does not show.
func (i *Interview) Secret(question string) (string, error) {
	if !IsTerminal(i.in) {
		return i.read(question, i.line)
	}
	terminal := int(i.in.(*os.File).Fd())
	shown, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	// An interrupted read would leave the echo off.
	defer func() { _ = term.Restore(terminal, shown); i.Tell("") }()
	return i.read(question, func() (string, error) {
		secret, err := term.ReadPassword(terminal)
		return string(secret), err
	})
}

func (i *Interview) line() (string, error) { return i.lines.ReadString('\n') }

// read gives way to Ctrl-C, which a blocked read would not notice.
func (i *Interview) read(question string, next func() (string, error)) (string, error) {
	_, _ = fmt.Fprint(i.out, question, " ")
	answers := make(chan string, 1)
	go func() {
		defer close(answers)
		if answer, err := next(); err == nil || answer != "" {
			answers <- strings.TrimSpace(answer)
		}
	}()
	select {
	case <-i.ctx.Done():
		return "", context.Cause(i.ctx)
	case answer, given := <-answers:
		if !given {
			return "", ErrNoAnswer
		}
		return answer, nil
	}
}
