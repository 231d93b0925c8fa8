// Package control is the private socket between the command line and the
// daemon. A connection carries one call: a line of JSON in, then any number
// of progress lines and one result out.
package control

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

type request struct {
	Call  string          `json:"call"`
	Input json.RawMessage `json:"input"`
}

type response struct {
	Progress string          `json:"progress,omitempty"`
	Output   json.RawMessage `json:"output,omitempty"`
	Error    string          `json:"error,omitempty"`
}

// None is the input or output of a call that has none.
type None struct{}

// viaFolder names the socket through its open folder, since a socket's
// address holds only 107 bytes and the user's home may be deeper than that.
func viaFolder[T any](path string, use func(address string) (T, error)) (T, error) {
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		var none T
		return none, err
	}
	defer func() { _ = folder.Close() }()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), filepath.Base(path)))
}
