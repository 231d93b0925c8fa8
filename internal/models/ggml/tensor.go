package ggml

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/x448/float16"
)

// ggml's numbers for the types of a tensor.
const (
	typeF32 = 0
	typeF16 = 1
	typeQ8  = 8
)

// q8Block is how many weights share one scale.
const q8Block = 32

// openAIName turns the name that transformers gives a tensor into the one that whisper.cpp looks for.
var openAIName = strings.NewReplacer(
	"model.encoder.layer_norm.", "encoder.ln_post.",
	"model.decoder.layer_norm.", "decoder.ln.",
	"model.", "",
	"layers.", "blocks.",
	"self_attn_layer_norm.", "attn_ln.",
	"encoder_attn_layer_norm.", "cross_attn_ln.",
	"final_layer_norm.", "mlp_ln.",
	"self_attn.", "attn.",
	"encoder_attn.", "cross_attn.",
	"q_proj.", "query.",
	"k_proj.", "key.",
	"v_proj.", "value.",
	"out_proj.", "out.",
	"fc1.", "mlp.0.",
	"fc2.", "mlp.2.",
	"embed_positions.weight", "positional_embedding",
	"embed_tokens.", "token_embedding.",
).Replace

// encodeTensor stores each tensor in the one type and shape that whisper.cpp accepts for it.
func encodeTensor(t tensor, values []float32) []byte {
	name, shape := openAIName(t.name), slices.Clone(t.Shape)
	slices.Reverse(shape)
	kind, encode := int32(typeF32), appendFloats
	switch {
	case len(shape) == 3:
		kind, encode = typeF16, appendHalves
	case strings.HasPrefix(name, "encoder.conv"):
		shape = slices.Insert(shape, 0, 1)
	case len(shape) == 2 && !strings.HasSuffix(name, "positional_embedding"):
		kind, encode = typeQ8, appendQ8
	}
	record := appendInts(nil, int32(len(shape)), int32(len(name)), kind)
	record = appendInts(record, shape...)
	return encode(append(record, name...), values)
}

func appendInts(out []byte, values ...int32) []byte {
	for _, value := range values {
		out = binary.LittleEndian.AppendUint32(out, uint32(value))
	}
	return out
}

func appendFloats(out []byte, values []float32) []byte {
	for _, value := range values {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(value))
	}
	return out
}

func appendHalves(out []byte, values []float32) []byte {
	for _, value := range values {
		out = binary.LittleEndian.AppendUint16(out, float16.Fromfloat32(value).Bits())
	}
	return out
}

// appendQ8 writes each block as a 16-bit scale and a signed byte for each weight.
func appendQ8(out []byte, values []float32) []byte {
	for block := range slices.Chunk(values, q8Block) {
		var largest, inverse float32
		for _, value := range block {
			largest = max(largest, value, -value)
		}
		scale := largest / math.MaxInt8
		if scale != 0 {
			inverse = 1 / scale
		}
		out = appendHalves(out, []float32{scale})
		for _, value := range block {
			out = append(out, byte(int8(math.Round(float64(value*inverse)))))
		}
	}
	return out
}
