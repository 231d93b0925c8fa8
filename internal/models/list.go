package models

// Entry describes one of a profile's models.
type Entry struct {
	Job     string `json:"job"`
	Model   string `json:"model"`
	Licence string `json:"licence,omitempty"`
	// Context is in tokens, for a language model.
	Context int `json:"context,omitempty"`
	// VRAMGiB is an estimate, and zero for a model that is on the CPU, borrows its place, or that the user chose.
	VRAMGiB float64 `json:"vram_gib,omitempty"`
}

// Entries lists the profile's models by job.
func (k *Kit) Entries() []Entry {
	var entries []Entry
	add := func(job string, role Role) {
		if role.Model == "" {
			return
		}
		entry := Entry{Job: job, Model: role.Model, Licence: k.models[role.Model].Licence, Context: role.Context}
		if k.Name == "gpu" {
			entry.VRAMGiB = k.models[role.Model].VRAMGiB
		}
		entries = append(entries, entry)
	}
	add("hearing", Role{Model: k.Whisper})
	for _, voice := range k.Piper {
		add("Piper voice", Role{Model: voice})
	}
	add("XTTS voice", Role{Model: k.XTTS})
	add("fast", k.Fast)
	add("smart", k.Smart)
	add("embed", k.Embed)
	add("vision", k.Vision)
	return entries
}
