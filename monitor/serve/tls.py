"""TLS for the HTTP port. A renewed certificate is taken up without a restart."""

import logging
import os
import socket
import ssl

from monitor.config.settings import HttpSecurity
from monitor.errors import InputError
from monitor.logs import Throttle

_log = logging.getLogger(__name__)


class Tls:
    def __init__(self, certfile: str, security: HttpSecurity) -> None:
        self._certfile, self._keyfile = certfile, security.ssl_keyfile or certfile
        self._password = security.ssl_password or ""  # with None, OpenSSL asks on the terminal
        self._throttle = Throttle(_log)
        self._loaded: list[tuple[int, int]] = []
        try:
            self._load_if_changed()
        except OSError as error:
            raise InputError(f"Cannot use {certfile}: {error.strerror}. Check `http`.") from None

    def wrap(self, connection: socket.socket) -> socket.socket:
        """The handshake happens at the first read, and so on the connection's own thread."""
        try:
            self._load_if_changed()
        except OSError as error:  # a renewal may have replaced only one of the files so far
            self._throttle.warn(
                "load", "Cannot use the new %s (%s). Keeping the old one", self._certfile, error
            )
        return self._context.wrap_socket(
            connection, server_side=True, do_handshake_on_connect=False
        )

    def _load_if_changed(self) -> None:
        files = map(os.stat, (self._certfile, self._keyfile))
        versions = [(file.st_ino, file.st_ctime_ns) for file in files]
        if versions != self._loaded:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)  # TLS 1.2 or newer
            context.load_cert_chain(self._certfile, self._keyfile, self._password)
            self._context, self._loaded = context, versions
