"""A stand-in for Discord on loopback.

A reply is a status, headers and perhaps an error code. With no status it hangs up instead.
"""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append(body | {"path": self.path, "agent": self.headers["User-Agent"]})
        self.server.answering.wait(30)
        status, headers, *code = self.server.replies.pop(0) if self.server.replies else (200, {})
        if status is None:
            return
        error = json.dumps({"code": code[0]}).encode() if code else b""
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(error))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(error)

    def do_CONNECT(self):
        """As a proxy, it refuses."""
        self.server.posts.append({"tunnel": self.path})
        self.send_error(502)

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
