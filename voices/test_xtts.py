"""Drives the XTTS engine through the real coqui-tts package, with a small model of random weights.

It shows that the calls fit the pinned packages. It says nothing of how the real voice sounds.
"""

import importlib
import importlib.util
import string
import tempfile
import unittest
import wave
from pathlib import Path
from unittest import mock

import numpy as np
from server import Request, Xtts, shaped


def write_checkpoint(folder: Path) -> None:
    import torch
    from TTS.tts.configs.xtts_config import XttsConfig
    from TTS.tts.models.xtts import Xtts as Model

    tokenizers = importlib.import_module("tokenizers")
    special = ["[STOP]", "[UNK]", "[SPACE]", "[START]", "[en]"]
    vocabulary = {token: i for i, token in enumerate([*special, *string.ascii_lowercase, "."])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], unk_token="[UNK]"))
    tokenizer.add_special_tokens(special)
    tokenizer.save(str(folder / "vocab.json"))

    config = XttsConfig()
    shape = config.model_args
    shape.gpt_layers, shape.gpt_n_heads, shape.gpt_n_model_channels, shape.decoder_input_dim = 1, 2, 64, 64
    shape.gpt_use_perceiver_resampler, shape.gpt_max_audio_tokens = True, 60
    shape.gpt_number_text_tokens, shape.gpt_start_text_token, shape.gpt_stop_text_token = len(vocabulary), 3, 0
    config.save_json(str(folder / "config.json"))
    torch.manual_seed(1)
    torch.save({"model": Model(config).state_dict()}, folder / "model.pth")
    speaker = {"gpt_cond_latent": torch.randn(1, 32, 64), "speaker_embedding": torch.randn(1, 512, 1)}
    torch.save({"Ana Florence": speaker}, folder / "speakers_xtts.pth")


@unittest.skipUnless(importlib.util.find_spec("TTS"), "coqui-tts is not installed; scripts/setup --xtts gets it")
class XttsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write_checkpoint(self.folder)

    def test_a_built_in_speaker_streams_and_can_be_cut_off(self) -> None:
        engine = Xtts(self.folder, "Ana Florence", None, self.folder)
        abandoned = engine.speak(Request("Sent."))
        next(abandoned)
        abandoned.close()
        request = Request("Sent.", speed=1.1)
        pieces = list(shaped(engine.speak(request), request, engine.rate))
        self.assertGreater(len(pieces), 1)
        self.assertTrue(all(piece.dtype == np.float32 and piece.ndim == 1 for piece in pieces))
        self.assertLessEqual(sum(map(len, pieces)), 2.1 * engine.rate)

    def test_an_unknown_speaker_lists_the_known_ones(self) -> None:
        with self.assertRaisesRegex(ValueError, "no speaker 'Bob', but has Ana Florence"):
            Xtts(self.folder, "Bob", None, self.folder)

    def test_a_voice_is_cloned_once(self) -> None:
        sample = self.folder / "me.wav"
        with wave.open(str(sample), "wb") as file:
            file.setparams((2, 2, 44100, 0, "NONE", ""))
            file.writeframes(np.random.default_rng(1).integers(-9000, 9000, 2 * 4 * 44100, np.int16).tobytes())
        Xtts(self.folder, "", sample, self.folder)
        with mock.patch("soundfile.SoundFile", side_effect=AssertionError("the latents were not cached")):
            engine = Xtts(self.folder, "", sample, self.folder)
        self.assertGreater(len(next(engine.speak(Request("Hello.")))), 0)
