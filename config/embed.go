// Package config embeds the commented default settings and the example notes.
package config

import "embed"

// Files holds settings/, whose files in name order make up config.yaml, and notes/.
//
//go:embed *
var Files embed.FS
