"""A scripted OpenAI-compatible server on loopback."""

import json
import math
import re
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

HANG, HANG_UP = object(), object()


@dataclass
class Request:
    path: str
    authorization: str
    body: dict

    def text(self, name="Comment"):
        return json.loads(re.search(f"^{name}: (.*)$", self.body["messages"][-1]["content"], re.MULTILINE)[1])


@dataclass
class Raw:
    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


def completion(text, **chances):
    """With `chances`, `text` is one token, and they are the likeliest for its place."""
    rivals = [{"token": token, "logprob": math.log(chance)} for token, chance in chances.items()]
    logprobs = {"content": [{**rivals[0], "top_logprobs": rivals}]} if rivals else None
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "logprobs": logprobs}
    return Raw(200, json.dumps({"choices": [choice]}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, self.headers["authorization"], body)
        self.server.requests.append(request)
        reply = self.server.script(request)
        if reply is HANG:
            self.server.closing.wait()
        elif reply is not HANG_UP:
            with suppress(ConnectionError):
                self.send(completion(reply) if isinstance(reply, str) else reply)

    def send(self, reply):
        self.send_response(reply.status)
        for name, value in {"content-length": len(reply.body.encode()), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(script):
    """`script` gives each `Request` its reply: what the model says, a `Raw`, `HANG` or `HANG_UP`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.closing = script, [], Event()
        server.origin = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
