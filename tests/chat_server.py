"""A stand-in for a remote language model, on loopback, behind the real client."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from inference.language_models.attempts import TEST_QUESTION


def completion(content, finish_reason="stop", refusal=None):
    content = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}, {}


def sentences_in(request):
    return [entry["text"] for entry in json.loads(request["messages"][-1]["content"])["sentences"]]


def sound_reply(request):
    sentences = sentences_in(request)
    if '"statements"' in request["messages"][0]["content"]:
        return completion({"statements": [{"text": sentences[0], "cites": [1]}]})
    labelled = [
        {"number": at + 1, "labels": ["b.labeling"], "reason": "A global label."}
        for at in range(len(sentences))
    ]
    return completion({"sentences": labelled})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.title(): value for name, value in self.headers.items()}
        request |= {"headers": headers, "path": self.path}
        is_test = request.get("messages") == TEST_QUESTION.messages
        (self.server.tests if is_test else self.server.requests).append(request)
        status, body, headers = (self.server.test_reply if is_test else self.server.reply)(request)
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.reply = sound_reply
        self.tests = []  # Test questions, which hold no post, are kept and answered apart.
        self.test_reply = lambda _: completion({"words": []})
        self._closing = threading.Event()

    def always(self, reply):
        self.reply = self.test_reply = reply

    def hang(self, request):
        """A reply that never comes."""
        self._closing.wait()
        return sound_reply(request)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has timed out is gone by the time that it is answered."""
