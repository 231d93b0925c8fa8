// Package models embeds the manifest of profiles and model sources.
package models

import _ "embed"

// Manifest is the text of manifest.yaml.
//
//go:embed manifest.yaml
var Manifest []byte
