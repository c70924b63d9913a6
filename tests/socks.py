"""A SOCKS5 proxy on loopback that connects to one loopback port and nowhere else."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class _Tunnel(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(256)
        client.sendall(b"\x05\x00")
        if int.from_bytes(client.recv(512)[-2:]) != self.server.target:
            return
        self.server.connections += 1
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            while data := (sender := select.select([client, upstream], [], [])[0][0]).recv(65536):
                (upstream if sender is client else client).sendall(data)


@contextmanager
def socks_proxy(target_port):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Tunnel) as server:
        server.daemon_threads, server.target, server.connections = True, target_port, 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
