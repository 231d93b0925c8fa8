"""Tests of the speech server's HTTP side, with an engine that babbles. The Go tests run the real Piper."""

import json
import threading
import unittest
from collections.abc import Generator
from http.client import HTTPConnection, HTTPResponse, IncompleteRead
from unittest import mock

import numpy as np
from server import Request, Samples, Server


class Babbler:
    """Half a second of silence, then sound for ever, or until it fails."""

    rate = 1000

    def __init__(self) -> None:
        self.closed = threading.Event()

    def speak(self, request: Request) -> Generator[Samples, None, None]:
        try:
            yield np.zeros(500, np.float32)
            while True:
                yield np.full(100, 0.5, np.float32)
                if request.text == "fail":
                    raise RuntimeError(request.text)
        finally:
            self.closed.set()


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.server, self.engine = Server("token"), Babbler()
        self.server.add("piper", self.engine)
        self.engine.closed.clear()
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def post(self, body: object, token: str = "token", path: str = "/speak") -> HTTPResponse:
        connection = HTTPConnection("127.0.0.1", self.server.server_port)
        self.addCleanup(connection.close)
        connection.request("POST", path, json.dumps(body).encode(), {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        self.addCleanup(response.close)
        return response

    def test_it_listens_on_loopback_only(self) -> None:
        self.assertEqual(self.server.server_address[0], "127.0.0.1")

    def test_sound_starts_at_once_and_babble_is_cut(self) -> None:
        response = self.post({"text": "Sent."})
        samples = np.frombuffer(response.read(), "<f4")
        self.assertEqual(response.headers["X-Sample-Rate"], "1000")
        self.assertEqual(samples[0], 0.5)
        self.assertEqual(len(samples), 2100)
        self.assertTrue(self.engine.closed.is_set())

    def test_a_failed_engine_is_not_taken_for_the_end(self) -> None:
        with mock.patch.object(self.server, "handle_error"), self.assertRaises(IncompleteRead):
            self.post({"text": "fail"}).read()
        self.assertTrue(self.post({"text": "Again."}).read())

    def test_bad_requests_name_their_cause(self) -> None:
        cases: list[tuple[HTTPResponse, int, bytes]] = [
            (self.post({"text": "Hi."}, token="guess"), 401, b"token"),
            (self.post({"text": "Hi."}, path="/"), 404, b"/speak"),
            (self.post({"text": "a" * 251}), 400, b"250 characters"),
            (self.post({"text": "a" * 5000}), 400, b"4096 bytes"),
            (self.post({"text": "Hi.", "speed": 0}), 400, b"speed"),
            (self.post({"text": "Hi.", "pitch": 2}), 400, b"pitch"),
            (self.post({"text": "Hi.", "engine": "xtts"}), 503, b"xtts is not loaded"),
        ]
        for response, status, cause in cases:
            self.assertEqual(response.status, status)
            self.assertIn(cause, response.read())
