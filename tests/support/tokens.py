"""An OAuth token server on loopback. Its tokens are signed JWTs that a real broker can verify."""

import base64
import json
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, unquote_plus

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from tests.support.certificates import Identity
from tests.support.network import LOOPBACK

CLIENT_ID, CLIENT_SECRET = "monitor:1", "client+secret &=%é-hunter2"
AUDIENCE = "kafka"


class Answer(NamedTuple):
    status: int
    body: Mapping[str, Any] | bytes
    headers: Mapping[str, str] = {}


def _base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class TokenServer:
    """A context manager. Set `override` to have it answer otherwise."""

    def __init__(self, identity: Identity | None = None, lifetime_s: int = 3600) -> None:
        self.lifetime_s = lifetime_s
        self.override: Callable[[], Answer] | None = None
        self.forms: list[dict[str, str]] = []
        self.issued: list[str] = []
        self._key = rsa.generate_private_key(65537, 2048)
        self._server = ThreadingHTTPServer((LOOPBACK, 0), _Handler)
        self._server.owner = self
        if identity:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*identity)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if identity else ''}://{LOOPBACK}:{self._server.server_port}/token"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **others: Any) -> dict[str, Any]:
        return {
            "sasl_mechanism": "OAUTHBEARER",
            "sasl_oauth_token_url": self.url,
            "sasl_oauth_client_id": CLIENT_ID,
            "sasl_oauth_client_secret": CLIENT_SECRET,
            **others,
        }

    def key_set(self) -> str:
        modulus = _base64url(self._key.public_key().public_numbers().n.to_bytes(256))
        key = {"kty": "RSA", "kid": "1", "alg": "RS256", "use": "sig", "n": modulus, "e": "AQAB"}
        return json.dumps({"keys": [key]})

    def answer(self, authorization: str, form: dict[str, str]) -> Answer:
        self.forms.append(form)
        if self.override:
            return self.override()
        given = base64.b64decode(authorization.removeprefix("Basic ")).decode().split(":")
        login = tuple(map(unquote_plus, given))
        if login != (CLIENT_ID, CLIENT_SECRET):  # careless servers do echo what they were sent
            return Answer(401, {"error": "invalid_client", "error_description": f"No {login}"})
        self.issued.append(self._token())
        return Answer(200, {"access_token": self.issued[-1], "expires_in": self.lifetime_s})

    def _token(self) -> str:
        now = int(time.time())
        claims = {"sub": "monitor", "aud": AUDIENCE, "iat": now, "exp": now + 1 + self.lifetime_s}
        parts = {"alg": "RS256", "kid": "1"}, claims | {"jti": str(len(self.forms))}
        text = ".".join(_base64url(json.dumps(part).encode()) for part in parts)
        signature = self._key.sign(text.encode(), padding.PKCS1v15(), hashes.SHA256())
        return f"{text}.{_base64url(signature)}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, body, headers = self.server.owner.answer(
            self.headers.get("Authorization", ""), dict(parse_qsl(form))
        )
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_GET = do_POST  # what a followed redirect becomes

    def log_message(self, *_: object) -> None:
        """Quiet."""
