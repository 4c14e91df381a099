"""A certificate authority for one test run, and PEM files that it has signed."""

import ssl
from pathlib import Path
from typing import NamedTuple

import trustme
from cryptography.hazmat.primitives import serialization


class Identity(NamedTuple):
    certfile: str
    keyfile: str

    def settings(self) -> dict[str, str]:
        return {"ssl_certfile": self.certfile, "ssl_keyfile": self.keyfile}


class Authority:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder, self._authority = folder, trustme.CA()
        self.cafile = str(folder / "ca.pem")
        self._authority.cert_pem.write_to_path(self.cafile)

    def issue(self, host: str, password: str | None = None) -> Identity:
        """Issuing for a host again replaces its files."""
        issued = self._authority.issue_cert(host)
        key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
        encryption = (
            serialization.BestAvailableEncryption(password.encode())
            if password
            else serialization.NoEncryption()
        )
        certfile, keyfile = self._folder / f"{host}.pem", self._folder / f"{host}.key"
        certfile.write_bytes(issued.cert_chain_pems[0].bytes())
        keyfile.write_bytes(
            key.private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
            )
        )
        return Identity(str(certfile), str(keyfile))

    def client_context(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.cafile)
