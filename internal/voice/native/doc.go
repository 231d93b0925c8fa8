// Package native binds PortAudio, libsoxr, libsndfile, Silero and Whisper. Only
// outcry-audio links it, and only with the build tag audio.
package native
