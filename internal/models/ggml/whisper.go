// Package ggml converts Whisper's weights, as OpenAI publishes them on the
// Hugging Face hub, to the 8-bit file that whisper.cpp loads.
package ggml

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

const (
	weightsFile = "model.safetensors"
	magic       = 0x67676d6c
	// fileTypeQ8 is quantisation version 2, times 1000, plus the code for q8_0.
	fileTypeQ8 = 2007
)

// ConvertWhisper reads a downloaded repository and writes target, whole or not at all.
func ConvertWhisper(folder, target string) error {
	header, err := encodeHeader(folder)
	if err != nil {
		return err
	}
	source, err := os.Open(filepath.Join(folder, weightsFile))
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	model, err := readWeights(source, info.Size())
	if err != nil {
		return err
	}
	out, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)))
	if err != nil {
		return err
	}
	defer out.Cleanup()
	if _, err := out.Write(header); err != nil {
		return err
	}
	for _, entry := range model.tensors {
		values, err := model.values(entry)
		if err != nil {
			return err
		}
		if _, err := out.Write(encodeTensor(entry, values)); err != nil {
			return err
		}
	}
	return out.CloseAtomicallyReplace()
}

// encodeHeader is all that comes before the tensors: the sizes, the mel filters and the vocabulary.
func encodeHeader(folder string) ([]byte, error) {
	var sizes struct {
		Vocabulary       int32 `json:"vocab_size"`
		Width            int32 `json:"d_model"`
		Mels             int32 `json:"num_mel_bins"`
		EncoderPositions int32 `json:"max_source_positions"`
		EncoderHeads     int32 `json:"encoder_attention_heads"`
		EncoderLayers    int32 `json:"encoder_layers"`
		DecoderPositions int32 `json:"max_target_positions"`
		DecoderHeads     int32 `json:"decoder_attention_heads"`
		DecoderLayers    int32 `json:"decoder_layers"`
	}
	var features struct {
		Filters [][]float32 `json:"mel_filters"`
	}
	var vocabulary map[string]int
	for name, into := range map[string]any{"config.json": &sizes, "preprocessor_config.json": &features, "vocab.json": &vocabulary} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, into); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(features.Filters) == 0 {
		return nil, errors.New("preprocessor_config.json has no mel filters")
	}
	header := appendInts(nil, magic, sizes.Vocabulary,
		sizes.EncoderPositions, sizes.Width, sizes.EncoderHeads, sizes.EncoderLayers,
		sizes.DecoderPositions, sizes.Width, sizes.DecoderHeads, sizes.DecoderLayers,
		sizes.Mels, fileTypeQ8, int32(len(features.Filters)), int32(len(features.Filters[0])))
	for _, filter := range features.Filters {
		header = appendFloats(header, filter)
	}
	return appendVocabulary(header, vocabulary)
}

func appendVocabulary(out []byte, ids map[string]int) ([]byte, error) {
	byteOf := gpt2Bytes()
	tokens := make([][]byte, len(ids))
	for token, id := range ids {
		if id < 0 || id >= len(tokens) {
			return nil, fmt.Errorf("vocab.json: token %d is out of range", id)
		}
		for _, letter := range token {
			tokens[id] = append(tokens[id], byteOf[letter])
		}
	}
	out = appendInts(out, int32(len(tokens)))
	for _, token := range tokens {
		out = append(appendInts(out, int32(len(token))), token...)
	}
	return out, nil
}

// gpt2Bytes undoes GPT-2's spelling of bytes, in which a printable one is
// itself and the others take, in order, the letters from 256 up.
func gpt2Bytes() map[rune]byte {
	byteOf := map[rune]byte{}
	spare := rune(256)
	for value := range rune(256) {
		letter := value
		if value <= ' ' || (value >= 0x7f && value <= 0xa0) || value == 0xad {
			letter = spare
			spare++
		}
		byteOf[letter] = byte(value)
	}
	return byteOf
}
