package ggml

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
)

// maxHeaderBytes is the limit that the safetensors format sets.
const maxHeaderBytes = 100 << 20

// tensor is an entry of a safetensors header.
type tensor struct {
	name    string
	Type    string   `json:"dtype"`
	Shape   []int32  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// weights is a safetensors file of 32-bit floats, with its tensors in file order.
type weights struct {
	tensors []tensor
	data    *io.SectionReader
}

func readWeights(source io.ReaderAt, size int64) (weights, error) {
	whole := io.NewSectionReader(source, 0, size)
	var length int64
	if err := binary.Read(whole, binary.LittleEndian, &length); err != nil || length < 0 || length > min(maxHeaderBytes, size-8) {
		return weights{}, fmt.Errorf("%s is not a safetensors file", weightsFile)
	}
	var header map[string]tensor
	if err := json.NewDecoder(io.LimitReader(whole, length)).Decode(&header); err != nil {
		return weights{}, fmt.Errorf("%s: %w", weightsFile, err)
	}
	delete(header, "__metadata__")
	found := weights{data: io.NewSectionReader(source, 8+length, size-8-length)}
	for name, entry := range header {
		entry.name = name
		if !entry.fits(found.data.Size()) {
			return weights{}, fmt.Errorf("%s: %s is not a whole tensor of 32-bit floats", weightsFile, name)
		}
		found.tensors = append(found.tensors, entry)
	}
	slices.SortFunc(found.tensors, func(a, b tensor) int { return cmp.Compare(a.Offsets[0], b.Offsets[0]) })
	return found, nil
}

func (t tensor) fits(size int64) bool {
	bytes := 4.0
	for _, length := range t.Shape {
		bytes *= float64(max(length, 0))
	}
	start, end := t.Offsets[0], t.Offsets[1]
	return t.Type == "F32" && 0 <= start && start < end && end <= size && bytes == float64(end-start)
}

func (w weights) values(t tensor) ([]float32, error) {
	raw := make([]byte, t.Offsets[1]-t.Offsets[0])
	if _, err := w.data.ReadAt(raw, t.Offsets[0]); err != nil {
		return nil, err
	}
	values := make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values, nil
}
