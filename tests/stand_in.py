"""A stand-in for Discord on loopback."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append(body | {"path": self.path})
        self.server.answering.wait(30)
        status, headers = self.server.replies.pop(0) if self.server.replies else (200, {})
        self.send_response(status)
        for name, value in (headers | {"Content-Length": "0"}).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def stand_in_discord():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.replies, server.answering = [], [], Event()
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.answering.set()
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()
