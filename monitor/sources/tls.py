"""Mends kafka-python's TLS transport for `client.py`. It too depends on the pinned version."""

import ssl
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from kafka import errors
from kafka.net.transport import KafkaSSLTransport

_TLS_RECORD_BYTES = 16 << 10  # the most that one read can give


def with_mended_tls(manager: Any, build_transport: Callable[..., Any]) -> Callable[..., Any]:
    async def build(node: Any, timeout_at: float) -> Any:
        building = manager.call_soon(build_transport, node, timeout_at)
        try:
            # The library's handshake has no deadline, so a silent peer would hold it for good.
            transport = await manager.wait_for(building, (timeout_at - time.monotonic()) * 1000)
        except errors.KafkaTimeoutError:
            raise errors.KafkaConnectionError("Connection or TLS handshake timed out") from None
        if isinstance(transport, KafkaSSLTransport):
            transport._sock_recv = partial(_receive, transport._sock)
        return transport

    return build


def _receive(connection: ssl.SSLSocket) -> tuple[bytes, Exception | None]:
    """The library drops what came just before a close, such as the reason for a refused login."""
    pieces = []
    cause: object = "socket disconnected"
    try:
        while piece := connection.recv(_TLS_RECORD_BYTES):
            pieces.append(piece)
    except (ssl.SSLWantReadError, ssl.SSLWantWriteError):
        return b"".join(pieces), None
    except OSError as error:
        cause = error
    # After the data, the next read meets the close again.
    return b"".join(pieces), None if pieces else errors.KafkaConnectionError(cause)
