package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"outcry/internal/account"
	"outcry/internal/config"
	"outcry/internal/market"
)

func accountCommand() *cobra.Command {
	var newKeys bool
	command := &cobra.Command{
		Use:   "account [practice|paper|live]",
		Short: "Show or change which account Outcry trades",
		Long: "Show or change which account Outcry trades. Paper and live ask for Alpaca keys if there are none,\n" +
			"and live asks you to type an acknowledgement. The daemon must be stopped first.",
		Example:   "  outcry account\n  outcry account paper\n  outcry account live --new-keys",
		ValidArgs: []string{string(market.Practice), string(market.Paper), string(market.Live)},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, settings, err := openHome()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				if err := changeAccount(newPrompter(cmd), home, market.AccountKind(args[0]), newKeys); err != nil {
					return err
				}
				if settings, err = config.Load(home); err != nil {
					return err
				}
			}
			choice, err := account.Choose(home, settings)
			if err != nil {
				return err
			}
			return show(cmd, choice, choice.String())
		},
	}
	command.Flags().BoolVar(&newKeys, "new-keys", false, "ask for keys even if some are saved")
	return command
}

func changeAccount(ask *prompter, home config.Home, kind market.AccountKind, newKeys bool) error {
	release, err := account.Choice{}.Lock(home)
	if err != nil {
		return fmt.Errorf("%w; stop it before changing the account", err)
	}
	defer release()
	if kind != market.Practice {
		if err := ensureKeys(ask, home, kind, newKeys); err != nil {
			return err
		}
	}
	typed := ""
	if kind == market.Live {
		prompt := "Orders will use real money. Outcry can mishear, and cannot stop a loss while it is off.\nType \"" + account.Acknowledgement + "\": "
		if typed, err = ask.line(prompt); err != nil {
			return err
		}
	}
	return account.Record(home, kind, typed)
}

func ensureKeys(ask *prompter, home config.Home, kind market.AccountKind, newKeys bool) error {
	_, _, err := account.FindKeys(home, kind)
	if !newKeys && !errors.Is(err, account.ErrNoKeys) {
		return err
	}
	var keys account.Keys
	if keys.ID, err = ask.secret(fmt.Sprintf("Alpaca %s key id: ", kind)); err != nil {
		return err
	}
	if keys.Secret, err = ask.secret("Secret key: "); err != nil {
		return err
	}
	return account.SaveKeys(home, kind, keys)
}

// prompter asks on standard error and reads the answers from standard input.
type prompter struct {
	cmd   *cobra.Command
	lines *bufio.Scanner
}

func newPrompter(cmd *cobra.Command) *prompter {
	return &prompter{cmd, bufio.NewScanner(cmd.InOrStdin())}
}

func (p *prompter) line(prompt string) (string, error) {
	return p.ask(prompt, func() (string, error) {
		if !p.lines.Scan() {
			return "", errors.New("the input ended before the answer")
		}
		return p.lines.Text(), nil
	})
}

// secret does not echo what is typed.
func (p *prompter) secret(prompt string) (string, error) {
	input, isTerminal := terminalOf(p.cmd.InOrStdin())
	if !isTerminal {
		return p.line(prompt)
	}
	before, err := term.GetState(input)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(input, before); p.cmd.PrintErrln() }()
	return p.ask(prompt, func() (string, error) {
		typed, err := term.ReadPassword(input)
		return string(typed), err
	})
}

// ask gives up on Ctrl-C, which would not by itself end a read.
func (p *prompter) ask(prompt string, read func() (string, error)) (string, error) {
	p.cmd.PrintErr(prompt)
	var answer string
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(answer), err
	case <-p.cmd.Context().Done():
		return "", errors.New("interrupted")
	}
}

func terminalOf(stream any) (descriptor int, isTerminal bool) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}
