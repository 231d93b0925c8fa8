package bench

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"outcry/internal/config"
	"outcry/internal/models"
	"outcry/internal/voice/audio"
	"outcry/internal/voice/tts"
)

// Rate is the sample rate of the corpus's voices.
const Rate = 22050

// audible is the level of the quietest sample that counts as speech.
const audible = 0.01

// Studio records sentences in Piper's voices. Piper never says a thing the
// same way twice, so recordings are kept, and runs can be compared.
type Studio struct {
	// Steady makes each recording the same on every machine, as a test needs.
	Steady bool

	kit     *models.Kit
	cache   string
	servers map[int]*tts.Server
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// NewStudio uses the voices of the test profile.
func NewStudio(ctx context.Context, cache string) (*Studio, error) {
	kit, err := models.OpenProfile(cache, "test")
	if err != nil {
		return nil, err
	}
	for _, path := range kit.PiperVoices() {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("the voice %s is missing; `OUTCRY_PROFILE=test outcry models pull` gets it", filepath.Base(path))
		}
	}
	ctx, stop := context.WithCancel(ctx)
	return &Studio{kit: kit, cache: cache, servers: map[int]*tts.Server{}, ctx: ctx, stop: stop}, nil
}

// Close stops the speech servers.
func (s *Studio) Close() {
	s.stop()
	s.running.Wait()
}

// Record is a text in one of the voices, ending at its last audible sample.
func (s *Studio) Record(text string, voice int, speed float64) ([]float32, error) {
	model := s.kit.PiperVoices()[voice]
	name := fmt.Sprintf("%x.f32", sha256.Sum256(fmt.Append(nil, filepath.Base(model), speed, text)))
	if s.Steady {
		name = "steady-" + name
	}
	path := filepath.Join(s.cache, "recordings", name)
	if raw, err := os.ReadFile(path); err == nil {
		return audio.FromBytes(raw), nil
	}
	if s.servers[voice] == nil {
		server := tts.NewServer(tts.Files{Python: s.kit.Python(), Piper: model, Folder: filepath.Join(s.cache, "speech")})
		s.servers[voice] = server
		s.running.Go(func() { server.Run(s.ctx, func(string) {}) })
	}
	sound, err := tts.Whole(s.ctx, s.servers[voice], tts.Phrase{Text: text, Engine: tts.Piper, Speed: speed, Steady: s.Steady})
	if err != nil {
		return nil, err
	}
	samples := sound.Samples
	for len(samples) > 0 && audio.Peak(samples[len(samples)-1:]) < audible {
		samples = samples[:len(samples)-1]
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, samples)
	return samples, config.WriteFile(path, raw)
}

// Silence lasts so long at the corpus's rate.
func Silence(length time.Duration) []float32 { return make([]float32, audio.Samples(length, Rate)) }

// Quiet before and after speech lets the detector settle.
const lead, trail = 500 * time.Millisecond, time.Second

// inRoom pads speech and lays noise over it, 10 dB below, starting from a point in the noise.
func inRoom(speech, noise []float32, from int) []float32 {
	mixed := slices.Concat(Silence(lead), speech, Silence(trail))
	if len(noise) == 0 {
		return mixed
	}
	stretch := make([]float32, len(mixed))
	for i := range stretch {
		stretch[i] = noise[(from+i)%len(noise)]
	}
	gain := float32(math.Sqrt(audio.Power(speech) / 10 / max(audio.Power(stretch), 1e-12)))
	for i := range mixed {
		mixed[i] += gain * stretch[i]
	}
	return mixed
}
