//go:build audio

package native

// #cgo pkg-config: soxr
// #include <soxr.h>
import "C"

import (
	"slices"
	"unsafe"

	"outcry/internal/voice/listen"
)

// heldBack is more samples than libsoxr keeps inside between calls.
const heldBack = 8192

type resampler struct {
	handle C.soxr_t
	ratio  float64
	out    []float32
}

// NewResampler converts a mono stream from one rate to another.
func NewResampler(from, to int) listen.Resampler {
	// The lowest quality with a proper filter, and short transforms, hold back the least audio.
	quality, runtime := C.soxr_quality_spec(C.SOXR_LQ, 0), C.soxr_runtime_spec(1)
	runtime.log2_min_dft_size = 8
	handle := C.soxr_create(C.double(from), C.double(to), 1, nil, nil, &quality, &runtime)
	return &resampler{handle: handle, ratio: float64(to) / float64(from)}
}

func (r *resampler) Convert(samples []float32) []float32 {
	if len(samples) == 0 {
		return nil
	}
	return r.process(unsafe.Pointer(&samples[0]), len(samples))
}

func (r *resampler) Finish() []float32 {
	defer C.soxr_delete(r.handle)
	return r.process(nil, 0)
}

func (r *resampler) process(in unsafe.Pointer, count int) []float32 {
	room := int(float64(count)*r.ratio) + heldBack
	r.out = slices.Grow(r.out[:0], room)[:room]
	var made C.size_t
	C.soxr_process(r.handle, C.soxr_in_t(in), C.size_t(count), nil, C.soxr_out_t(&r.out[0]), C.size_t(room), &made)
	return r.out[:made]
}

// mono averages interleaved channels, in place.
func mono(interleaved []float32, channels int) []float32 {
	frames := len(interleaved) / channels
	for frame := range frames {
		var sum float32
		for _, sample := range interleaved[frame*channels:][:channels] {
			sum += sample
		}
		interleaved[frame] = sum / float32(channels)
	}
	return interleaved[:frames]
}
