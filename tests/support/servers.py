"""A scripted model server and a web site, both on loopback."""

import json
import math
import re
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Seen:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """Each part is bytes to send, a threading.Event to wait for, or a function to call."""

    parts: list
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})


def page(body, content_type="text/html; charset=utf-8", status=200, **headers):
    if isinstance(body, (dict, list)):
        body, content_type = json.dumps(body), "application/json"
    body = body.encode() if isinstance(body, str) else body
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response([body], status, {"Content-Type": content_type, **headers})


def event(value):
    return b"data: " + json.dumps(value).encode() + b"\n\n"


def chunk(finish=None, **delta):
    return event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})


DONE = b"data: [DONE]\n\n"


def say(*pieces):
    return Response([*(chunk(content=piece) for piece in pieces), chunk("stop"), DONE])


def call(name, /, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    calls = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
    return Response([chunk(tool_calls=calls), chunk("tool_calls"), DONE])


def bag_of_words(text, synonyms=None, size=256):
    """A vector of length 1. Texts are near each other if they share words or their synonyms."""
    vector = [0.0] * size
    for word in re.findall(r"\w+", text.casefold()) or [""]:
        vector[zlib.crc32((synonyms or {}).get(word, word).encode()) % size] += 1
    length = math.hypot(*vector)
    return [value / length for value in vector]


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, dict(self.headers), body)
        self.server.seen.append(seen)
        response = self.server.answer(seen)
        try:
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for part in response.parts:
                if isinstance(part, threading.Event):
                    while not part.wait(0.05) and not self.server.closing:
                        pass
                elif callable(part):
                    part()
                else:
                    self.wfile.write(part)
        except OSError:
            pass  # the product may hang up at any time

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Serves `pages`: a Response, or a function from the request to one, for each path."""

    request_queue_size = 128

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.pages, self.seen, self.closing = {}, [], False
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, seen):
        found = self.pages.get(seen.path.partition("?")[0], page("Not found", status=404))
        return found(seen) if callable(found) else found

    def received(self):
        """All that this server was ever sent, as text."""
        return "\n".join(
            f"{s.path} {s.headers} {s.body.decode(errors='replace')}" for s in self.seen
        )

    def close(self):
        if not self.closing:
            self.closing = True
            self.shutdown()
            self.server_close()


class ModelServer(Site):
    """Answers each completion with the next item of `script`, and then with `fallback`.

    It embeds a text as a bag of words. `synonyms` maps a word to another that means the same.
    """

    def __init__(self, port=0):
        super().__init__(port)
        self.url += "/v1"
        self.script, self.fallback = [], say("Done.")
        self.pages["/v1/models"] = page({"data": [{"id": "test", "max_model_len": 32768}]})
        self.pages["/v1/chat/completions"] = self._complete
        self.pages["/v1/embeddings"] = self._embed
        self.synonyms = {}

    def _embed(self, seen):
        vectors = [bag_of_words(text, self.synonyms) for text in seen.json["input"]]
        return page({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})

    @property
    def embedded(self):
        """Each text that it was asked to embed."""
        asked = [seen.json["input"] for seen in self.seen if seen.path == "/v1/embeddings"]
        return [text for texts in asked for text in texts]

    def _complete(self, seen):
        step = self.script.pop(0) if self.script else self.fallback
        return step(seen) if callable(step) else step

    @property
    def completions(self):
        return [seen.json for seen in self.seen if seen.path == "/v1/chat/completions"]
