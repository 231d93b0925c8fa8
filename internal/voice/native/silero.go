//go:build audio

package native

import (
	"errors"
	"fmt"

	ort "github.com/yalue/onnxruntime_go"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/listen"
)

// sileroContext is how many samples of the frame before go in ahead of each frame.
const sileroContext = 64

// Silero is the voice-activity detector. It lives as long as the process.
type Silero struct {
	session                    *ort.AdvancedSession
	input, state, next, speech *ort.Tensor[float32]
	// rate is kept because the session points into its memory.
	rate *ort.Scalar[int64]
}

// LoadSilero loads the model into the ONNX runtime at the given path.
func LoadSilero(model, runtime string) (*Silero, error) {
	ort.SetSharedLibraryPath(runtime)
	if err := ort.InitializeEnvironment(); err != nil {
		return nil, fmt.Errorf("the ONNX runtime did not load: %w", err)
	}
	var failures []error
	tensor := func(shape ...int64) *ort.Tensor[float32] {
		made, err := ort.NewEmptyTensor[float32](shape)
		failures = append(failures, err)
		return made
	}
	s := &Silero{input: tensor(1, sileroContext+listen.FrameSamples), state: tensor(2, 1, 128), next: tensor(2, 1, 128), speech: tensor(1, 1)}
	rate, rateErr := ort.NewScalar(int64(audio.Rate))
	options, err := ort.NewSessionOptions()
	if err := errors.Join(append(failures, rateErr, err)...); err != nil {
		return nil, err
	}
	// A pool of threads would spin between frames.
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1)); err != nil {
		return nil, err
	}
	s.rate = rate
	s.session, err = ort.NewAdvancedSession(model, []string{"input", "state", "sr"}, []string{"output", "stateN"},
		[]ort.Value{s.input, s.state, rate}, []ort.Value{s.speech, s.next}, options)
	if err != nil {
		return nil, fmt.Errorf("%s did not load: %w", model, err)
	}
	return s, nil
}

// Detect is the probability that the next frame is speech.
func (s *Silero) Detect(frame []float32) (float32, error) {
	input := s.input.GetData()
	copy(input, input[listen.FrameSamples:])
	copy(input[sileroContext:], frame)
	err := s.session.Run()
	copy(s.state.GetData(), s.next.GetData())
	return s.speech.GetData()[0], err
}
