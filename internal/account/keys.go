package account

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"

	"outcry/internal/config"
	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

const (
	keyIDVariable  = "APCA_API_KEY_ID"
	secretVariable = "APCA_API_SECRET_KEY"
)

// Keys is one Alpaca key pair. It prints as a placeholder and has no JSON.
type Keys struct {
	ID     string `yaml:"key_id" json:"-"`
	Secret string `yaml:"secret" json:"-"`
}

// Format hides the pair under every verb of package fmt.
func (Keys) Format(out fmt.State, _ rune) { _, _ = fmt.Fprint(out, "[keys]") }

var keyPattern = regexp.MustCompile(`^[[:graph:]]+$`)

func (k Keys) check(source string) error {
	if !keyPattern.MatchString(k.ID) || !keyPattern.MatchString(k.Secret) {
		return fmt.Errorf("%s must give both the key id and the secret, each as one word", source)
	}
	return nil
}

// environmentKeys is taken out of the environment before anything can start a child process.
var environmentKeys = takeEnvironmentKeys()

func takeEnvironmentKeys() Keys {
	keys := Keys{ID: strings.TrimSpace(os.Getenv(keyIDVariable)), Secret: strings.TrimSpace(os.Getenv(secretVariable))}
	// Alpaca's SDK would let the others override the chosen keys and hosts.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "APCA_") {
			_ = os.Unsetenv(name)
		}
	}
	return keys
}

type keysFile struct {
	Paper Keys `yaml:"paper,omitempty"`
	Live  Keys `yaml:"live,omitempty"`
}

func (f *keysFile) of(kind market.AccountKind) *Keys {
	if kind == market.Live {
		return &f.Live
	}
	return &f.Paper
}

func readKeysFile(path string) (keysFile, error) {
	var file keysFile
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file, nil
	case err != nil:
		return file, err
	case info.Mode().Perm()&0o077 != 0:
		return file, fmt.Errorf("%s is open to other users; run: chmod 600 %[1]s", path)
	}
	// The parser's own message is dropped, since it may quote a key.
	if document, err := yamldoc.Read(path); err != nil || document.Decode(&file) != nil {
		return file, fmt.Errorf(`%s must hold "paper:" or "live:", each over indented lines of "key_id:" and "secret:"`, path)
	}
	return file, nil
}

// ErrNoKeys means that neither the environment nor the keys file has a pair for the account.
var ErrNoKeys = errors.New("there are no keys")

// FindKeys returns the pair for a paper or live account, and where it came from.
func FindKeys(home config.Home, kind market.AccountKind) (keys Keys, source string, err error) {
	if environmentKeys != (Keys{}) {
		source = keyIDVariable + " and " + secretVariable
		return environmentKeys, source, environmentKeys.check(source)
	}
	file, err := readKeysFile(home.Keys())
	if err != nil {
		return keys, "", err
	}
	if keys = *file.of(kind); keys == (Keys{}) {
		return keys, "", fmt.Errorf("%w for the %s account: set %s and %s, or run `outcry account %[2]s`", ErrNoKeys, kind, keyIDVariable, secretVariable)
	}
	return keys, home.Keys(), keys.check(home.Keys())
}

// SaveKeys stores one account's pair in the keys file, beside the other's.
func SaveKeys(home config.Home, kind market.AccountKind, keys Keys) error {
	if err := keys.check("you"); err != nil {
		return err
	}
	file, err := readKeysFile(home.Keys())
	if err != nil {
		return err
	}
	*file.of(kind) = keys
	text, err := yaml.Marshal(file)
	if err != nil {
		return err
	}
	return config.WriteFile(home.Keys(), text)
}
