//go:build audio

package native

/*
#include <stdlib.h>
#include <ggml-backend.h>
#include <whisper.h>

static void drop_log(enum ggml_log_level level, const char *text, void *data) {}
static void silence_logs(void) { whisper_log_set(drop_log, NULL); }
*/
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	whisper "github.com/ggerganov/whisper.cpp/bindings/go"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/decode"
)

// Whisper is a loaded model, for one goroutine at a time.
type Whisper struct {
	OnGPU   bool
	context *whisper.Context
	// raw is the same context, for the calls that the bindings lack.
	raw     *C.struct_whisper_context
	params  whisper.Params
	threads int
}

// LoadWhisper loads a ggml model, onto a GPU if this build of whisper.cpp has found one.
func LoadWhisper(path string, threads int) (*Whisper, error) {
	C.silence_logs()
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	options := C.whisper_context_default_params()
	gpu := C.ggml_backend_dev_by_type(C.GGML_BACKEND_DEVICE_TYPE_GPU) != nil
	// Flash attention slows some CPU builds down.
	options.use_gpu, options.flash_attn = C.bool(gpu), C.bool(gpu)
	raw := C.whisper_init_from_file_with_params(name, options)
	if raw == nil {
		return nil, fmt.Errorf("%s did not load as a Whisper model", path)
	}
	w := &Whisper{OnGPU: gpu, context: (*whisper.Context)(unsafe.Pointer(raw)), raw: raw, threads: threads}
	w.params = w.context.Whisper_full_default_params(whisper.SAMPLING_GREEDY)
	w.params.SetThreads(threads)
	w.params.SetPrintProgress(false)
	return w, nil
}

// Encode implements decode.Model.
func (w *Whisper) Encode(samples []float32, window int) error {
	// Only a full run sets the window. This one computes the spectrogram, and stops before the encoder.
	params := w.params
	params.SetAudioCtx(window)
	if err := w.context.Whisper_full(params, samples, func() bool { return false }, nil, nil); err != nil {
		return err
	}
	return w.context.Whisper_encode(0, w.threads)
}

// Decode implements decode.Model.
func (w *Whisper) Decode(tokens []decode.Token, past int) ([]float32, error) {
	converted := make([]whisper.Token, len(tokens))
	for i, token := range tokens {
		converted[i] = whisper.Token(token)
	}
	if err := w.context.Whisper_decode(converted, past, w.threads); err != nil {
		return nil, err
	}
	row := w.context.Whisper_n_vocab()
	rows := unsafe.Slice((*float32)(C.whisper_get_logits(w.raw)), len(tokens)*row)
	return rows[len(rows)-row:][:w.context.Whisper_token_eot()+1], nil
}

// Opening implements decode.Model.
func (w *Whisper) Opening(prompt string) []decode.Token {
	var opening []whisper.Token
	if prompt != "" {
		tokens := make([]whisper.Token, len(prompt)+1)
		count, _ := w.context.Whisper_tokenize(" "+prompt, tokens)
		opening = slices.Concat([]whisper.Token{w.context.Whisper_token_prev()}, tokens[:min(count, w.context.Whisper_n_text_ctx()/2)])
	}
	opening = append(opening, w.context.Whisper_token_sot())
	if w.context.Whisper_is_multilingual() != 0 {
		opening = append(opening, w.context.Whisper_token_lang(w.context.Whisper_lang_id("en")), w.context.Whisper_token_transcribe())
	}
	var converted []decode.Token
	for _, token := range append(opening, w.context.Whisper_token_not()) {
		converted = append(converted, decode.Token(token))
	}
	return converted
}

// Pieces implements decode.Model.
func (w *Whisper) Pieces() []string {
	pieces := make([]string, w.context.Whisper_token_eot())
	for token := range pieces {
		pieces[token] = w.context.Whisper_token_to_str(whisper.Token(token))
	}
	return pieces
}

// Stock is Whisper as it comes: the whole window, no prompt and no second reading.
type Stock struct{ *Whisper }

// SetLexicon has no effect.
func (Stock) SetLexicon(audio.Lexicon) {}

// Read transcribes speech at 16 kHz.
func (s Stock) Read(samples []float32, _ bool, _ func() bool) (decode.Reading, error) {
	began := time.Now()
	if err := s.context.Whisper_full(s.params, samples, nil, nil, nil); err != nil {
		return decode.Reading{}, err
	}
	var text string
	for segment := range s.context.Whisper_full_n_segments() {
		text += s.context.Whisper_full_get_segment_text(segment)
	}
	return decode.Reading{Text: strings.TrimSpace(text), Pass: time.Since(began)}, nil
}
