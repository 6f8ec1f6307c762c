"""A stand-in for a remote language model, on loopback, behind the real client."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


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
        self.server.requests.append(
            request
            | {
                "headers": {name.title(): value for name, value in self.headers.items()},
                "path": self.path,
            }
        )
        status, body, headers = self.server.reply(request)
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

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has timed out is gone by the time that it is answered."""
