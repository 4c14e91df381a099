"""Ports and HTTP on the loopback interface."""

import socket
import urllib.error
import urllib.request
from contextlib import ExitStack
from typing import NamedTuple

LOOPBACK = "127.0.0.1"
HTTP_TIMEOUT_S = 30

# A proxy named in the environment could not reach this machine's loopback ports.
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Response(NamedTuple):
    status: int
    text: str


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:  # all at once, so that no port is handed out twice
        servers = [held.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def http_get(url: str) -> Response:
    try:
        response = _opener.open(url, timeout=HTTP_TIMEOUT_S)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return Response(response.status, response.read().decode())
