"""A web server on loopback that answers as a test tells it to."""

import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    body: bytes = b""
    status: int = 200
    headers: tuple = ()
    length: int | None = None
    """What Content-Length claims, if that is not the truth."""
    seconds_per_byte: float = 0


@contextmanager
def answering(reply_to):
    """Yields the address, and the list of requests so far."""
    requests, stopped = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            requests.append(self)
            reply = reply_to(self.path)
            self.send_response(reply.status)
            self.send_header("Content-Length", reply.length or len(reply.body))
            for header in reply.headers:
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                body = reply.body if self.command == "GET" else b""
                if not reply.seconds_per_byte:
                    self.wfile.write(body)
                    return
                for byte in body:
                    self.wfile.write(bytes([byte]))
                    if stopped.wait(reply.seconds_per_byte):
                        return

        do_GET = do_HEAD = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            stopped.set()
            server.shutdown()


@contextmanager
def refusing():
    """Yields an address that is ours, and at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def ntrex_from(shared):
    def reply_to(path):
        file = shared / "ntrex" / "NTREX-128" / path.rpartition("/")[2]
        return Reply(file.read_bytes()) if file.is_file() else Reply(status=404)

    return answering(reply_to)
