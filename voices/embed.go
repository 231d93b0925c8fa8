// Package voices embeds the speech server, so that the daemon needs no checkout to start it.
package voices

import _ "embed"

// Server is the source of server.py.
//
//go:embed server.py
var Server []byte
