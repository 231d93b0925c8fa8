//go:build audio

package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gordonklaus/portaudio"

	"outcry/internal/voice/audio"
)

const (
	blockLength = 16 * time.Millisecond
	// Blocks are read as soon as they are full, so a long capture buffer adds no delay.
	captureBuffer = time.Second
	// playbackBuffer does delay speech, but less would crackle while Whisper has the CPU.
	playbackBuffer = 48 * time.Millisecond
)

// Devices lists the sound devices. PortAudio looks once, so each process sees what was plugged in at its start.
func Devices() ([]audio.Device, error) {
	found, err := deviceInfos()
	microphone, _ := portaudio.DefaultInputDevice()
	speaker, _ := portaudio.DefaultOutputDevice()
	devices := []audio.Device{}
	for _, info := range found {
		devices = append(devices, audio.Device{
			Name: info.Name, Rate: int(info.DefaultSampleRate), Microphone: info.MaxInputChannels > 0,
			Speaker: info.MaxOutputChannels > 0, Default: info == microphone || info == speaker,
		})
	}
	return devices, err
}

func deviceInfos() ([]*portaudio.DeviceInfo, error) {
	if err := portaudio.Initialize(); err != nil {
		return nil, fmt.Errorf("PortAudio did not start: %w", err)
	}
	return portaudio.Devices()
}

func findDevice(kind, name string, fallback func() (*portaudio.DeviceInfo, error), channels func(*portaudio.DeviceInfo) int) (*portaudio.DeviceInfo, error) {
	found, err := deviceInfos()
	if err != nil {
		return nil, err
	}
	if name == "" {
		if info, err := fallback(); err == nil {
			return info, nil
		}
		return nil, fmt.Errorf("there is no %s; plug one in", kind)
	}
	found = slices.DeleteFunc(slices.Clone(found), func(info *portaudio.DeviceInfo) bool {
		return channels(info) == 0 || !strings.Contains(strings.ToLower(info.Name), strings.ToLower(name))
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no %s named %q; `outcry devices` lists them", kind, name)
	}
	return slices.MinFunc(found, func(a, b *portaudio.DeviceInfo) int { return len(a.Name) - len(b.Name) }), nil
}

// stream is an open device, at its own rate.
type stream struct {
	device   *portaudio.DeviceInfo
	handle   *portaudio.Stream
	channels int
	block    []float32
}

// open takes two channels if it can, since a sound server offers dozens, and otherwise all that the hardware has.
func open(device *portaudio.DeviceInfo, mostChannels int, side func(*portaudio.StreamParameters, int)) (stream, error) {
	var err error
	for _, channels := range []int{min(2, mostChannels), mostChannels} {
		frames := audio.Samples(blockLength, int(device.DefaultSampleRate))
		s := stream{device: device, channels: channels, block: make([]float32, frames*channels)}
		parameters := portaudio.StreamParameters{SampleRate: device.DefaultSampleRate, FramesPerBuffer: frames}
		side(&parameters, channels)
		if s.handle, err = portaudio.OpenStream(parameters, s.block); err == nil {
			return s, nil
		}
	}
	return stream{}, fmt.Errorf("%s did not open: %w", device.Name, err)
}

// Start begins the flow of sound.
func (s stream) Start() error { return s.handle.Start() }

// Name is the device's name.
func (s stream) Name() string { return s.device.Name }

// Rate is the device's samples a second.
func (s stream) Rate() int { return int(s.device.DefaultSampleRate) }

// Microphone is a capture device.
type Microphone struct{ stream }

// OpenMicrophone opens the device with the shortest name that holds the given one, or the default.
func OpenMicrophone(name string) (Microphone, error) {
	device, err := findDevice("microphone", name, portaudio.DefaultInputDevice, func(d *portaudio.DeviceInfo) int { return d.MaxInputChannels })
	if err != nil {
		return Microphone{}, err
	}
	s, err := open(device, device.MaxInputChannels, func(p *portaudio.StreamParameters, channels int) {
		p.Input = portaudio.StreamDeviceParameters{Device: device, Channels: channels, Latency: captureBuffer}
	})
	return Microphone{s}, err
}

// Read implements listen.Microphone.
func (m Microphone) Read() (samples []float32, end audio.Instant, lost bool, err error) {
	err = m.handle.Read()
	if lost = errors.Is(err, portaudio.InputOverflowed); err != nil && !lost {
		return nil, 0, false, err
	}
	backlog, err := m.handle.AvailableToRead()
	return mono(m.block, m.channels), audio.Now().Add(-audio.Length(backlog, m.Rate())), lost, err
}

// Speaker is a playback device.
type Speaker struct {
	stream
	latency time.Duration
}

// OpenSpeaker opens a device, found as by OpenMicrophone.
func OpenSpeaker(name string) (Speaker, error) {
	device, err := findDevice("speaker", name, portaudio.DefaultOutputDevice, func(d *portaudio.DeviceInfo) int { return d.MaxOutputChannels })
	if err != nil {
		return Speaker{}, err
	}
	s, err := open(device, device.MaxOutputChannels, func(p *portaudio.StreamParameters, channels int) {
		p.Output = portaudio.StreamDeviceParameters{Device: device, Channels: channels, Latency: playbackBuffer}
	})
	if err != nil {
		return Speaker{}, err
	}
	return Speaker{s, s.handle.Info().OutputLatency}, nil
}

// Write implements listen.Speaker.
func (s Speaker) Write(fill func([]float32, audio.Instant)) error {
	frames := len(s.block) / s.channels
	fill(s.block[:frames], audio.Now().Add(s.latency+blockLength))
	for at := range slices.Backward(s.block) {
		s.block[at] = s.block[at/s.channels]
	}
	if err := s.handle.Write(); !errors.Is(err, portaudio.OutputUnderflowed) {
		return err
	}
	return nil
}
