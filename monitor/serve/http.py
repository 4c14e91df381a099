"""The HTTP port. Every answer comes from the latest status, and none waits for ingest or Kafka."""

import logging
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from prometheus_client import CollectorRegistry, MetricsHandler, ProcessCollector

from monitor.config.settings import Address
from monitor.errors import MonitorError
from monitor.serve.collector import StatusCollector
from monitor.serve.report import as_table
from monitor.status import Status

_log = logging.getLogger(__name__)


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address: Address, status: Callable[[], Status]) -> None:
        self.address_family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        self.status = status
        registry = CollectorRegistry()
        registry.register(StatusCollector(status))
        ProcessCollector(registry=registry)
        super().__init__((address.host, address.port), _Handler.factory(registry))

    def handle_error(self, request: Any, client_address: Any) -> None:
        _log.exception("Could not answer an HTTP request")


class _Handler(MetricsHandler):
    server: _Server
    timeout = 10

    def handle(self) -> None:
        try:
            super().handle()
        except OSError:
            _log.debug("An HTTP client went away")

    def do_GET(self) -> None:
        match urlsplit(self.path).path:
            case "/metrics":
                super().do_GET()
            case "/-/healthy":
                self._answer(HTTPStatus.OK, "Healthy.\n")
            case "/-/ready" if self.server.status().ready:
                self._answer(HTTPStatus.OK, "Ready.\n")
            case "/-/ready":
                self._answer(HTTPStatus.SERVICE_UNAVAILABLE, "Not caught up.\n")
            case "/":
                self._answer(HTTPStatus.OK, as_table(self.server.status()))
            case _:
                self._answer(HTTPStatus.NOT_FOUND, "Not found. The metrics are at /metrics.\n")

    def _answer(self, code: HTTPStatus, text: str) -> None:
        body = text.encode()
        self.send_response(code)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serving(address: Address, status: Callable[[], Status]) -> Iterator[str]:
    """Answer requests in the background. Gives the server's URL."""
    host = f"[{address.host}]" if ":" in address.host else address.host
    try:
        server = _Server(address, status)
    except OSError as error:
        raise MonitorError(
            f"Cannot listen on {host}:{address.port}: {error.strerror}. "
            "Stop what uses that port, or set `listen` to another address."
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, name="http", daemon=True).start()
        url = f"http://{host}:{server.server_address[1]}"
        _log.info("Serving metrics at %s/metrics", url)
        try:
            yield url
        finally:
            server.shutdown()
