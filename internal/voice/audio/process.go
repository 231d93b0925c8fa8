package audio

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"outcry/internal/voice/child"
)

const (
	loadLimit    = 2 * time.Minute
	silenceLimit = 10 * time.Second
	// loaderFailed is the exit status when a shared library is missing.
	loaderFailed = 127
)

// Program is the path of outcry-audio: OUTCRY_AUDIO, or else beside this program.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := cmp.Or(os.Getenv("OUTCRY_AUDIO"), filepath.Join(filepath.Dir(self), "outcry-audio"))
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s is missing; scripts/build makes it", path)
	}
	return path, nil
}

// Run starts the child and passes each of its messages to handle. It returns
// why the child is gone: it failed, crashed or fell silent, or ctx ended.
func Run(ctx context.Context, config Config, handle func(conn *Conn, message any)) error {
	program, err := Program()
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	command, tail := child.Command(ctx, program, "serve")
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr, command.Start()); err != nil {
		return err
	}
	watchdog := time.AfterFunc(loadLimit, func() { kill(errors.New("the audio devices stopped responding")) })
	defer watchdog.Stop()
	// A process stuck in a driver may outlive its kill, and must not hold this one.
	defer context.AfterFunc(ctx, func() { _, _ = in.Close(), out.Close() })()

	conn := NewConn(out, in)
	conn.Send(config)
	for message, err := conn.Receive(); err == nil; message, err = conn.Receive() {
		switch message := message.(type) {
		case Failed:
			kill(errors.New(message.Cause))
		case Ready, Level:
			watchdog.Reset(silenceLimit)
		}
		handle(conn, message)
	}
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	select {
	case err := <-exited:
		if command.ProcessState.ExitCode() == loaderFailed {
			err = errors.New(tail.LastLine())
		}
		return cmp.Or(context.Cause(ctx), fmt.Errorf("outcry-audio stopped (%w)", cmp.Or(err, io.EOF)))
	case <-time.After(silenceLimit):
		return cmp.Or(context.Cause(ctx), errors.New("outcry-audio stopped answering"))
	}
}

// ReadFile passes a sound file to take, a second at a time, as mono at the given rate.
func ReadFile(ctx context.Context, path string, rate int, take func([]float32)) error {
	program, err := Program()
	if err != nil {
		return err
	}
	command, tail := child.Command(ctx, program, "read", path, strconv.Itoa(rate))
	out, err := command.StdoutPipe()
	if err := cmp.Or(err, command.Start()); err != nil {
		return err
	}
	reader, block := bufio.NewReader(out), make([]byte, 4*rate)
	for read, _ := io.ReadFull(reader, block); read > 0; read, _ = io.ReadFull(reader, block) {
		take(FromBytes(block[:read]))
	}
	if err := command.Wait(); err != nil {
		return errors.New(cmp.Or(tail.LastLine(), err.Error()))
	}
	return nil
}

// Device is a sound device.
type Device struct {
	Name       string `json:"name"`
	Rate       int    `json:"rate"`
	Microphone bool   `json:"microphone"`
	Speaker    bool   `json:"speaker"`
	Default    bool   `json:"default"`
}

// Devices lists what is plugged in now.
func Devices(ctx context.Context) ([]Device, error) {
	program, err := Program()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	command, tail := child.Command(ctx, program, "devices")
	listing, err := command.Output()
	if err != nil {
		return nil, errors.New(cmp.Or(tail.LastLine(), err.Error()))
	}
	var devices []Device
	err = json.Unmarshal(listing, &devices)
	return devices, err
}

// FromBytes reads little-endian 32-bit floats.
func FromBytes(raw []byte) []float32 {
	samples := make([]float32, len(raw)/4)
	_, _ = binary.Decode(raw, binary.LittleEndian, samples)
	return samples
}

// Peak is the size of the loudest sample.
func Peak(samples []float32) float64 {
	var peak float64
	for _, sample := range samples {
		peak = max(peak, math.Abs(float64(sample)))
	}
	return peak
}

// Power is the mean square of the samples.
func Power(samples []float32) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample * sample)
	}
	return sum / float64(max(1, len(samples)))
}
