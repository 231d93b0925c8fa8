//go:build audio

// Command outcry-audio holds the microphone, Whisper and the speaker. The
// daemon starts it, and starts it again when it crashes or loses a device.
package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"outcry/internal/voice/audio"
	"outcry/internal/voice/decode"
	"outcry/internal/voice/listen"
	"outcry/internal/voice/native"
)

const usage = `outcry starts this program for itself:
  outcry-audio serve            speak the daemon's protocol on standard input and output
  outcry-audio devices          list the sound devices as JSON
  outcry-audio read FILE RATE   write a sound file as mono little-endian float32`

func main() {
	err := errors.New(usage)
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "serve":
		err = serve()
	case len(args) == 1 && args[0] == "devices":
		err = listDevices()
	case len(args) == 3 && args[0] == "read":
		err = read(args[1], args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	// A native library that prints must not corrupt the protocol.
	out, err := unix.Dup(unix.Stdout)
	if err := errors.Join(err, unix.Dup2(unix.Stderr, unix.Stdout)); err != nil {
		return err
	}
	conn := audio.NewConn(os.Stdin, os.NewFile(uintptr(out), "protocol"))
	first, err := conn.Receive()
	config, ok := first.(audio.Config)
	if !ok {
		return errors.Join(errors.New(usage), err)
	}
	parts, err := load(config)
	if err == nil {
		err = listen.Run(conn, config, parts)
	}
	if err != nil {
		conn.Send(audio.Failed{Cause: err.Error()})
	}
	return err
}

// load opens the devices before the models, so that waiting for one to be plugged in costs little.
func load(config audio.Config) (listen.Parts, error) {
	parts, start := listen.Parts{Resampler: native.NewResampler}, func() error { return nil }
	if config.FeedRate == 0 {
		microphone, err := native.OpenMicrophone(config.Microphone)
		if err != nil {
			return parts, err
		}
		speaker, err := native.OpenSpeaker(config.Speaker)
		if err != nil {
			return parts, err
		}
		parts.Microphone, parts.Speaker = microphone, speaker
		start = func() error { return errors.Join(microphone.Start(), speaker.Start()) }
	}
	detector, err := native.LoadSilero(config.Silero, config.Runtime)
	if err != nil {
		return parts, err
	}
	whisper, err := native.LoadWhisper(config.Whisper, config.Threads)
	if err != nil {
		return parts, err
	}
	parts.Detect, parts.OnGPU = detector.Detect, whisper.OnGPU
	parts.Recogniser = func(judge decode.Judge) listen.Recogniser {
		if config.Stock {
			return native.Stock{Whisper: whisper}
		}
		// A GPU encodes the whole window in a few tens of milliseconds.
		return decode.New(whisper, judge, !whisper.OnGPU)
	}
	return parts, start()
}

func listDevices() error {
	devices, err := native.Devices()
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(devices)
}

func read(path, rateText string) error {
	rate, err := strconv.ParseUint(rateText, 10, 18)
	if err != nil || rate == 0 {
		return errors.New(usage)
	}
	out := bufio.NewWriter(os.Stdout)
	err = native.ReadFile(path, int(rate), func(samples []float32) error { return binary.Write(out, binary.LittleEndian, samples) })
	return errors.Join(err, out.Flush())
}
