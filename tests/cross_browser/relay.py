"""A TCP relay between a browser and a server, which a test can cut while the server goes on running."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.target, self.url = ("127.0.0.1", port), f"http://127.0.0.1:{self.server_address[1]}"
        self.clients, self.is_cut = set(), False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def verify_request(self, request, client_address):
        self.clients.add(request)
        return not self.is_cut

    @contextmanager
    def cut(self):
        """Drop every connection, and refuse new ones until the block ends."""
        self.is_cut = True
        try:
            while self.clients:
                _hang_up(self.clients.pop())
            yield
        finally:
            self.is_cut = False


class Forwarder(BaseRequestHandler):
    def handle(self):
        with socket.create_connection(self.server.target) as upstream:
            answers = threading.Thread(target=_copy, args=(upstream, self.request), daemon=True)
            answers.start()
            _copy(self.request, upstream)
            answers.join()


def _copy(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        while data := source.recv(65536):
            sink.sendall(data)
    _hang_up(sink)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
