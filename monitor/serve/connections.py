"""A TCP server that no client can hold up, and that leaves most of the interpreter to ingest."""

import logging
import socket
import socketserver
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from monitor.config.settings import Address

MAX_CONNECTIONS = 128
DEADLINE_SECONDS = 10.0  # for all of a connection: a timeout for each read lets a trickle last
# With the limit above, this also gives every connection half a second before it can be displaced.
_SECONDS_BETWEEN_ACCEPTS = 1 / 250
_log = logging.getLogger(__name__)


class _Client(NamedTuple):
    host: str
    deadline: float


class BoundedServer(socketserver.ThreadingTCPServer):
    """A thread for each connection. `wrap` may add TLS, but must not wait for the client."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 512

    def __init__(
        self,
        address: Address,
        handler: Callable[..., socketserver.BaseRequestHandler],
        wrap: Callable[[socket.socket], socket.socket] | None = None,
        deadline_seconds: float = DEADLINE_SECONDS,
    ) -> None:
        self.address_family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        self._wrap = wrap
        self._deadline_seconds = deadline_seconds
        self._clients: dict[socket.socket, _Client] = {}  # the oldest first
        self._lock = threading.Lock()  # also keeps a socket from being closed while it is cut
        super().__init__((address.host, address.port), handler)

    def get_request(self) -> tuple[socket.socket, Any]:
        connection, peer = super().get_request()
        if self._wrap:
            connection = self._wrap(connection)
        with self._lock:
            if len(self._clients) >= MAX_CONNECTIONS:
                self._make_room()
            self._clients[connection] = _Client(peer[0], time.monotonic() + self._deadline_seconds)
        return connection, peer

    def service_actions(self) -> None:
        """Runs after every accept, and twice a second without one."""
        with self._lock:
            now = time.monotonic()
            for connection in [one for one in self._clients if self._clients[one].deadline < now]:
                self._cut(connection)
        time.sleep(_SECONDS_BETWEEN_ACCEPTS)

    def shutdown_request(self, request: Any) -> None:
        with self._lock:
            self._clients.pop(request, None)
        super().shutdown_request(request)

    def server_close(self) -> None:
        with self._lock:
            for connection in list(self._clients):
                self._cut(connection)
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        _log.exception("Could not answer an HTTP request")

    def _make_room(self) -> None:
        """Refusing the newcomer instead would let idle connections lock Prometheus out."""
        ((greediest, _),) = Counter(client.host for client in self._clients.values()).most_common(1)
        self._cut(next(one for one, client in self._clients.items() if client.host == greediest))

    def _cut(self, connection: socket.socket) -> None:
        """Its thread wakes with an error, and closes it."""
        del self._clients[connection]
        with suppress(OSError):
            # Not `SSLSocket.shutdown`: it drops TLS first, and the thread might write in the clear.
            socket.socket.shutdown(connection, socket.SHUT_RDWR)
