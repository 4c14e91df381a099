"""Tries the `ssl_*` files of a section, so that a mistake is named now and not at a handshake."""

import ssl
from collections.abc import Mapping
from typing import Any

from monitor.config.entry import Entry


def check_authorities(entry: Entry, values: Mapping[str, Any], key: str) -> None:
    if key in values:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(values[key])
        except ssl.SSLError:
            raise entry.error_at(key, "the file holds no certificate. Give one in PEM") from None


def check_identity(entry: Entry, values: Mapping[str, Any]) -> None:
    """That `ssl_certfile`, `ssl_keyfile` and `ssl_password` belong together."""
    if "ssl_certfile" not in values:
        return
    check_authorities(entry, values, "ssl_certfile")
    is_encrypted = False

    def password() -> str:
        nonlocal is_encrypted
        is_encrypted = True
        return str(values.get("ssl_password", ""))

    key = "ssl_keyfile" if "ssl_keyfile" in values else "ssl_certfile"
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_cert_chain(values["ssl_certfile"], values[key], password)
    except (ssl.SSLError, ValueError) as error:
        if getattr(error, "reason", None) in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            problem = "the private key is not the certificate's. Give a pair that belongs together"
        elif is_encrypted:
            problem = "the private key is encrypted. Give its right password as `ssl_password`"
        else:
            problem = "the file holds no usable private key. Give one in PEM as `ssl_keyfile`"
        raise entry.error_at(key, problem) from None
