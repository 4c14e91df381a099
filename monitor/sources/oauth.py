"""Tokens for OAUTHBEARER, by OAuth 2.0's client credentials grant (RFC 6749, section 4.4).

No message quotes the token server's answer, which may hold the token or echo the secret.
"""

import base64
import http.client
import logging
import math
import ssl
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import quote_plus, urlencode, urlsplit

import msgspec
from kafka.net.sasl.oauth import AbstractTokenProvider

from monitor.config.kafka_keys import OAUTH_READERS
from monitor.config.values import is_loopback
from monitor.logs import Throttle

TIMEOUT_SECONDS = 5.0
RETRY_SECONDS = 5.0
_RENEW_AT = 0.75  # of its life. kafka-python logs in again after 0.85 to 0.95 of what is left.
_PATIENCE_SECONDS = 0.5  # for a new token, while the old one is still good
_MAX_ANSWER_BYTES = 1 << 20
_log = logging.getLogger(__name__)


class NoToken(Exception):
    """Its text says why, and holds no secret."""


class _Grant(msgspec.Struct):
    access_token: Annotated[str, msgspec.Meta(pattern=r"\A[!-~]+\Z")]
    expires_in: Annotated[float, msgspec.Meta(gt=0)] = 300


class _Refusal(msgspec.Struct):
    error: Literal[
        "invalid_request",
        "invalid_client",
        "invalid_grant",
        "invalid_scope",
        "unauthorized_client",
        "unsupported_grant_type",
    ]


class _TokenServer:
    def __init__(self, options: Mapping[str, Any], timeout_seconds: float) -> None:
        self._url, self._timeout_seconds = options["sasl_oauth_token_url"], timeout_seconds
        form = {"grant_type": "client_credentials", "scope": options.get("sasl_oauth_scope")}
        self._form = urlencode({name: value for name, value in form.items() if value}).encode()
        login = ":".join(quote_plus(options[f"sasl_oauth_client_{k}"]) for k in ("id", "secret"))
        self._headers = {
            "Authorization": f"Basic {base64.b64encode(login.encode()).decode()}",
            "Accept": "application/json",
            "User-Agent": "model-monitor",
        }
        self._cafile = options.get("sasl_oauth_cafile")

    def grant(self) -> _Grant:
        try:
            status, answer = self._post()
        except OSError as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            raise NoToken(str(cause)) from None
        except (http.client.HTTPException, ValueError):
            raise NoToken("the answer is not HTTP") from None
        if 300 <= status < 400:
            raise NoToken(f"HTTP {status}, and redirects are not followed. Give the final URL")
        try:
            if status == 200:
                return msgspec.json.decode(answer, type=_Grant, strict=False)
            detail: str = msgspec.json.decode(answer, type=_Refusal).error
        except (msgspec.DecodeError, ValueError, RecursionError):
            detail = "without a usable token"
        raise NoToken(f"HTTP {status} {detail}")

    def _post(self) -> tuple[int, bytes]:
        is_local = is_loopback(urlsplit(self._url).hostname or "")
        # Without the usual handler of redirects, which would hand the secret to the host named.
        opener = urllib.request.OpenerDirector()
        for handler in (
            # Only loopback may be plain HTTP, which a proxy from the environment could read.
            urllib.request.ProxyHandler({} if is_local else None),
            urllib.request.HTTPHandler(),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self._cafile)),
        ):
            opener.add_handler(handler)
        request = urllib.request.Request(self._url, self._form, self._headers)
        with opener.open(request, timeout=self._timeout_seconds) as response:
            return response.status, response.read(_MAX_ANSWER_BYTES)


class TokenProvider(AbstractTokenProvider):  # type: ignore[misc]
    """One token for all connections.

    kafka-python asks on the thread that does its I/O, so the request is made on another, which is
    only waited for so long.
    """

    def __init__(
        self,
        options: Mapping[str, Any],
        clock: Callable[[], float] = time.monotonic,
        timeout_seconds: float = TIMEOUT_SECONDS,
    ) -> None:
        self._server = _TokenServer(options, timeout_seconds)
        self._host = urlsplit(options["sasl_oauth_token_url"]).netloc
        self._extensions: dict[str, str] = options.get("sasl_oauth_extensions", {})
        self._clock, self._timeout_seconds = clock, timeout_seconds
        self._token = self._failure = ""
        self._renew_at = self._expires_at = -math.inf
        self._is_asking = False
        self._changed = threading.Condition()
        self._throttle = Throttle(_log)

    def token(self) -> str:
        with self._changed:
            if self._clock() >= self._renew_at and not self._is_asking:
                self._is_asking, self._failure = True, "timed out"
                threading.Thread(target=self._renew, name="oauth", daemon=True).start()
            is_good = self._clock() < self._expires_at
            patience = _PATIENCE_SECONDS if is_good else self._timeout_seconds
            self._changed.wait_for(lambda: not self._is_asking, patience)
            if self._clock() >= self._expires_at:
                raise NoToken(f"no OAuth token from {self._host}: {self._failure}")
            return self._token

    def extensions(self) -> dict[str, str]:
        return self._extensions

    def _renew(self) -> None:
        asked = self._clock()
        try:
            grant = self._server.grant()
        except NoToken as error:
            self._note_failure(str(error))
            return
        with self._changed:
            self._token, self._is_asking = grant.access_token, False
            self._renew_at = asked + _RENEW_AT * grant.expires_in
            self._expires_at = asked + grant.expires_in
            self._changed.notify_all()

    def _note_failure(self, cause: str) -> None:
        with self._changed:
            if self._clock() < self._expires_at:  # otherwise the failed login is logged
                message = "Cannot renew the OAuth token at %s (%s). Using the old one for now"
                self._throttle.warn("renew", message, self._host, cause)
            self._failure, self._is_asking = cause, False
            self._renew_at = self._clock() + RETRY_SECONDS
            self._changed.notify_all()


def with_token_provider(options: Mapping[str, Any]) -> dict[str, Any]:
    """The `kafka` settings as kafka-python takes them."""
    arguments = {key: value for key, value in options.items() if key not in OAUTH_READERS}
    if options.get("sasl_mechanism") == "OAUTHBEARER" and "sasl_oauth_token_url" in options:
        arguments["sasl_oauth_token_provider"] = TokenProvider(options)
    return arguments
