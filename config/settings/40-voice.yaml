# The ear and the voice. `outcry calibrate` checks the microphone.
voice:
  # Part of a device's name, as `outcry devices` lists it. Empty is the system's default.
  microphone: ""
  speaker: ""
  # The silence that ends a turn. Nothing is sent before it has passed.
  pause: 600ms
  # CPU threads for Whisper. Zero is half the cores, up to 8: threads that
  # have to share a core spin, and can be fifty times slower than one.
  threads: 0
  # Names that Whisper should expect. It favours them, so list only those you trade most.
  hints: [Nvidia, Apple, Tesla, AMD]
  # How fast Outcry talks, from 0.5 to 2.
  speed: 1.3
  # With the gpu profile, XTTS says all but read-backs, as one of its own
  # speakers or as the voice in a WAV file of 6 to 30 seconds.
  xtts_speaker: Ana Florence
  clone: ""
  # Who reads orders back: piper, or xtts, which can babble on short text.
  read_back: piper
