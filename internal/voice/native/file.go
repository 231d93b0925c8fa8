//go:build audio

package native

// #cgo pkg-config: sndfile
// #include <stdlib.h>
// #include <sndfile.h>
import "C"

import (
	"fmt"
	"unsafe"
)

const (
	leastFileRate, mostFileRate = 4000, 384_000
	blockFrames                 = 4096
)

// ReadFile passes a sound file to take, block by block, as mono at the given rate.
func ReadFile(path string, rate int, take func([]float32) error) error {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var info C.SF_INFO
	file := C.sf_open(name, C.SFM_READ, &info)
	if file == nil {
		return fmt.Errorf("%s cannot be read as sound: %s", path, C.GoString(C.sf_strerror(nil)))
	}
	defer C.sf_close(file)
	if info.samplerate < leastFileRate || info.samplerate > mostFileRate {
		return fmt.Errorf("%s has %d samples a second, outside %d to %d", path, info.samplerate, leastFileRate, mostFileRate)
	}
	channels, convert := int(info.channels), NewResampler(int(info.samplerate), rate)
	block := make([]float32, blockFrames*channels)
	for {
		frames := int(C.sf_readf_float(file, (*C.float)(&block[0]), blockFrames))
		if code := C.sf_error(file); code != 0 {
			return fmt.Errorf("%s is damaged: %s", path, C.GoString(C.sf_error_number(code)))
		}
		if frames == 0 {
			return take(convert.Finish())
		}
		if err := take(convert.Convert(mono(block[:frames*channels], channels))); err != nil {
			return err
		}
	}
}
