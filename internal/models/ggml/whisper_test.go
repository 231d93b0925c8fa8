package ggml

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/x448/float16"
	"pgregory.net/rapid"
)

func safetensors(header string, values ...float32) []byte {
	return appendFloats(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), values)
}

func repository(t *testing.T, weights []byte) string {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"config.json": `{"vocab_size": 9, "d_model": 32, "num_mel_bins": 1, "max_source_positions": 2, "encoder_attention_heads": 3,
			"encoder_layers": 4, "max_target_positions": 5, "decoder_attention_heads": 6, "decoder_layers": 7}`,
		"preprocessor_config.json": `{"mel_filters": [[0.5, 2]]}`,
		"vocab.json":               `{"Ġbuy": 1, "Ċ": 0, "Ã©": 2}`,
		weightsFile:                string(weights),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func TestTheFileIsLaidOutAsWhisperReadsIt(t *testing.T) {
	folder := repository(t, safetensors(`{"__metadata__": {"format": "pt"},
		"model.encoder.conv1.bias": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}}`, 1, -1))
	target := filepath.Join(folder, "ggml.bin")
	require.NoError(t, ConvertWhisper(folder, target))
	got, err := os.ReadFile(target)
	require.NoError(t, err)
	require.Equal(t, slices.Concat(
		[]byte("lmgg"), appendInts(nil, 9, 2, 32, 3, 4, 5, 32, 6, 7, 1, 2007),
		appendFloats(appendInts(nil, 1, 2), []float32{0.5, 2}),
		appendInts(nil, 3, 1), []byte("\n"), appendInts(nil, 4), []byte(" buy"), appendInts(nil, 2), []byte("é"),
		appendInts(nil, 2, 18, 0, 1, 2), appendFloats([]byte("encoder.conv1.bias"), []float32{1, -1}),
	), got)
}

func TestEachTensorGetsItsNameAndType(t *testing.T) {
	for _, test := range []struct {
		from, to string
		shape    []int32
		kind     byte
	}{
		{"model.encoder.conv2.weight", "encoder.conv2.weight", []int32{1, 1, 32}, typeF16},
		{"model.encoder.embed_positions.weight", "encoder.positional_embedding", []int32{1, 32}, typeF32},
		{"model.encoder.layer_norm.bias", "encoder.ln_post.bias", []int32{32}, typeF32},
		{"model.decoder.layer_norm.bias", "decoder.ln.bias", []int32{32}, typeF32},
		{"model.decoder.embed_tokens.weight", "decoder.token_embedding.weight", []int32{1, 32}, typeQ8},
		{"model.decoder.layers.3.encoder_attn.k_proj.weight", "decoder.blocks.3.cross_attn.key.weight", []int32{1, 32}, typeQ8},
		{"model.decoder.layers.0.encoder_attn_layer_norm.weight", "decoder.blocks.0.cross_attn_ln.weight", []int32{32}, typeF32},
		{"model.encoder.layers.1.fc2.bias", "encoder.blocks.1.mlp.2.bias", []int32{32}, typeF32},
	} {
		record := encodeTensor(tensor{name: test.from, Shape: test.shape}, make([]float32, 32))
		require.Equal(t, test.kind, record[8], test.from)
		require.Equal(t, test.to, string(record[12+4*len(test.shape):][:record[4]]))
	}
}

func TestQuantisingLosesLessThanOneStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		block := rapid.SliceOfN(rapid.Float32Range(-8, 8), q8Block, q8Block).Draw(t, "block")
		encoded := appendQ8(nil, block)
		require.Len(t, encoded, 2+q8Block)
		scale := float16.Frombits(binary.LittleEndian.Uint16(encoded)).Float32()
		step := float64(max(slices.Max(block), -slices.Min(block))) / math.MaxInt8
		for i, value := range block {
			require.InDelta(t, value, scale*float32(int8(encoded[2+i])), 0.6*step+1e-5)
		}
	})
}

func TestDamagedWeightsLeaveNoFile(t *testing.T) {
	for wanted, weights := range map[string][]byte{
		"not a safetensors file":  []byte("<html>Please sign in</html>"),
		"a is not a whole tensor": safetensors(`{"a": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}}`, 1),
		"b is not a whole tensor": safetensors(`{"b": {"dtype": "F16", "shape": [2], "data_offsets": [0, 4]}}`, 1),
	} {
		folder := repository(t, weights)
		require.ErrorContains(t, ConvertWhisper(folder, filepath.Join(folder, "ggml.bin")), wanted)
		require.NoFileExists(t, filepath.Join(folder, "ggml.bin"))
	}
}

func FuzzReadWeights(f *testing.F) {
	f.Add(safetensors(`{"a": {"dtype": "F32", "shape": [1, 2], "data_offsets": [0, 8]}}`, 1, 2))
	f.Fuzz(func(t *testing.T, file []byte) {
		model, err := readWeights(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		for _, entry := range model.tensors {
			values, err := model.values(entry)
			require.NoError(t, err)
			require.NotEmpty(t, encodeTensor(entry, values))
		}
	})
}
