package models

import (
	"os"
	"path/filepath"
	"strings"
)

// XTTSOffer is what the user must read before the XTTS weights are downloaded.
const XTTSOffer = `XTTS v2 is a more natural voice than Piper and can clone one from a recording.
Its weights (1.9 GB) are under the Coqui Public Model License, which allows only
non-commercial use: https://huggingface.co/coqui/XTTS-v2/blob/main/LICENSE.txt
Whether that covers your trading is for you to judge. Without it, Piper speaks.`

// XTTSUndecided reports whether the profile has XTTS and its licence was never answered.
func (k *Kit) XTTSUndecided() bool { return k.XTTS != "" && k.xttsAnswer() == "" }

// AnswerXTTS records the user's answer to XTTSOffer.
func (k *Kit) AnswerXTTS(accepted bool) error {
	answer := "declined\n"
	if accepted {
		answer = "accepted\n"
	}
	if err := os.MkdirAll(filepath.Dir(k.xttsAnswerFile()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(k.xttsAnswerFile(), []byte(answer), 0o600)
}

// XTTSAccepted reports whether the profile has XTTS and the user accepted its licence.
func (k *Kit) XTTSAccepted() bool { return k.XTTS != "" && k.xttsAnswer() == "accepted" }

func (k *Kit) xttsAnswer() string {
	answer, _ := os.ReadFile(k.xttsAnswerFile())
	return strings.TrimSpace(string(answer))
}

// xttsAnswerFile is also read by scripts/setup, to know whether to install XTTS's Python packages.
func (k *Kit) xttsAnswerFile() string { return filepath.Join(k.cache, "models", "xtts-licence") }
