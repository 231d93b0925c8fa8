"""Outcry's speech server: Piper, and XTTS v2 where it is installed.

It listens on loopback, prints its port, and exits when its standard input closes.

    POST /speak  {"text": "...", "engine": "piper", "speed": 1.0, "steady": false}

answers with mono little-endian float32 samples as they are made, at the rate in the
X-Sample-Rate header. The request must carry OUTCRY_SPEECH_TOKEN as a bearer token.
"""

import argparse
import hashlib
import hmac
import json
import os
import sys
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

MAX_BODY_BYTES = 4096
# XTTS cuts English off past this length.
MAX_CHARACTERS = 250
AUDIBLE = 0.01
LEAD_SECONDS = 0.02
CLONE_SECONDS = 30


@dataclass(frozen=True)
class Request:
    """The body of POST /speak."""

    text: str
    engine: str = "piper"
    speed: float = 1.0
    steady: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not 0 < len(self.text) <= MAX_CHARACTERS:
            raise ValueError(f"text must be 1 to {MAX_CHARACTERS} characters")
        if not isinstance(self.engine, str):
            raise TypeError("engine must be a name")
        if not 0.5 <= self.speed <= 2:
            raise ValueError("speed must be from 0.5 to 2")


class Engine(Protocol):
    """A voice. The server makes one call of it at a time."""

    rate: int

    def speak(self, request: Request) -> Generator[Samples, None, None]:
        """Yield the sound of the text, piece by piece."""
        ...


class Piper:
    """The CPU voice."""

    def __init__(self, model: Path) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise spin on the cores that Whisper needs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        self._voice = PiperVoice(onnxruntime.InferenceSession(str(model), options), config)
        self.rate = config.sample_rate

    def speak(self, request: Request) -> Generator[Samples, None, None]:
        from piper import SynthesisConfig

        pace = SynthesisConfig(length_scale=self._voice.config.length_scale / request.speed, volume=0.8)
        if request.steady:
            pace.noise_scale = pace.noise_w_scale = 0
        for chunk in self._voice.synthesize(request.text, pace):
            yield chunk.audio_float_array


class Xtts:
    """The GPU voice: one of its own speakers, or a clone of a recording."""

    rate = 24000

    def __init__(self, folder: Path, speaker: str, sample: Path | None, cache: Path) -> None:
        import torch
        from TTS.tts.configs.xtts_config import XttsConfig
        from TTS.tts.models.xtts import Xtts as Model

        config = XttsConfig()
        config.load_json(str(folder / "config.json"))
        self._model = Model(config)
        self._model.load_checkpoint(config, checkpoint_dir=str(folder))
        if torch.cuda.is_available():
            self._model.cuda()
        self._latents = self._clone(sample, cache) if sample else self._built_in(speaker)

    def _built_in(self, name: str) -> tuple[Any, Any]:
        speakers = self._model.speaker_manager.speakers
        if name not in speakers:
            raise ValueError(f"it has no speaker {name!r}, but has {', '.join(sorted(speakers))}")
        return speakers[name]["gpt_cond_latent"], speakers[name]["speaker_embedding"]

    def _clone(self, sample: Path, cache: Path) -> tuple[Any, Any]:
        import soundfile  # type: ignore[import-not-found, import-untyped, unused-ignore]
        import torch

        saved = cache / f"{hashlib.sha256(sample.read_bytes()).hexdigest()}.pt"
        if not saved.exists():
            # XTTS's own reader would need FFmpeg.
            with soundfile.SoundFile(sample) as file:
                rate, frames = file.samplerate, file.read(CLONE_SECONDS * file.samplerate, "float32", always_2d=True)
            if len(frames) < 3 * rate:
                raise ValueError(f"{sample} is too short to clone; record 6 to {CLONE_SECONDS} seconds")
            sound = torch.from_numpy(frames.mean(axis=1))[None].to(self._model.device)
            latents = self._model.get_gpt_cond_latents(sound, rate), self._model.get_speaker_embedding(sound, rate)
            partial = saved.with_suffix(".partial")
            torch.save(latents, partial)
            partial.replace(saved)
        latent, embedding = torch.load(saved, map_location="cpu", weights_only=True)
        return latent, embedding

    def speak(self, request: Request) -> Generator[Samples, None, None]:
        stream = self._model.inference_stream(
            request.text, "en", *self._latents, stream_chunk_size=10, speed=request.speed
        )
        for chunk in stream:
            yield chunk.cpu().numpy().astype(np.float32)


def shaped(pieces: Iterable[Samples], request: Request, rate: int) -> Iterator[Samples]:
    """Drop the silence before the first sound, and any babble past what the text could take."""
    left = int((1.5 + 0.12 * len(request.text)) / request.speed * rate)
    begun = False
    for piece in pieces:
        start = 0
        if not begun:
            audible = np.flatnonzero(np.abs(piece) > AUDIBLE)
            begun = audible.size > 0
            start = max(0, int(audible[0]) - int(LEAD_SECONDS * rate)) if begun else len(piece)
        if kept := min(len(piece) - start, left):
            yield piece[start : start + kept]
        left -= kept
        if left == 0:
            return


class Server(ThreadingHTTPServer):
    """Serves the engines added to it."""

    def __init__(self, token: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.authorization = f"Bearer {token}".encode()
        self.engines: dict[str, tuple[Engine, threading.Lock]] = {}

    def add(self, name: str, engine: Engine) -> None:
        """Warm an engine up, then serve it."""
        warm_up = Request("Ready when you are.")
        for _ in shaped(engine.speak(warm_up), warm_up, engine.rate):
            pass
        self.engines[name] = engine, threading.Lock()


class Handler(BaseHTTPRequestHandler):
    """Answers POST /speak."""

    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), self.server.authorization):
            return self._refuse(HTTPStatus.UNAUTHORIZED, "the token is wrong")
        if self.path != "/speak":
            return self._refuse(HTTPStatus.NOT_FOUND, "there is only /speak")
        try:
            length = int(self.headers.get("Content-Length", 0))
            if not 0 < length <= MAX_BODY_BYTES:
                raise ValueError(f"the body must be 1 to {MAX_BODY_BYTES} bytes")
            request = Request(**json.loads(self.rfile.read(length)))
        except (TypeError, ValueError, RecursionError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        if request.engine not in self.server.engines:
            return self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, f"{request.engine} is not loaded")
        try:
            return self._stream(request, *self.server.engines[request.engine])
        except ConnectionError:
            self.close_connection = True
            return None

    def _stream(self, request: Request, engine: Engine, turn: threading.Lock) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("X-Sample-Rate", str(engine.rate))
        # The closing chunk is how the client tells a whole read-back from part of one.
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        with turn, closing(engine.speak(request)) as pieces:
            for piece in shaped(pieces, request, engine.rate):
                raw = piece.astype("<f4").tobytes()
                self.wfile.write(b"%x\r\n%b\r\n" % (len(raw), raw))
        self.wfile.write(b"0\r\n\r\n")

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        self.send_response(status)
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(cause.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keep no record of what was said."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--piper", type=Path, required=True, help="a Piper voice's .onnx file")
    parser.add_argument("--xtts", type=Path, help="the folder of the XTTS v2 checkpoint")
    parser.add_argument("--speaker", default="", help="one of XTTS's own speakers")
    parser.add_argument("--clone", type=Path, help="a WAV file of the voice for XTTS to take")
    arguments = parser.parse_args()

    # Standard output carries one JSON report a line; whatever a library prints goes to standard error.
    reports, sys.stdout = sys.stdout, sys.stderr

    def report(**fields: object) -> None:
        print(json.dumps(fields), file=reports, flush=True)

    def load_xtts() -> None:
        try:
            server.add("xtts", Xtts(arguments.xtts, arguments.speaker, arguments.clone, Path(__file__).parent))
        except Exception as error:  # Piper must carry on, whatever went wrong.
            report(trouble=f"XTTS did not load, so Piper will speak: {error}")

    server = Server(os.environ["OUTCRY_SPEECH_TOKEN"])
    server.add("piper", Piper(arguments.piper))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    report(port=server.server_port)
    if arguments.xtts:
        threading.Thread(target=load_xtts, daemon=True).start()
    sys.stdin.read()


if __name__ == "__main__":
    main()
