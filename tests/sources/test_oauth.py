import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from monitor.sources.oauth import RETRY_SECONDS, NoToken, TokenProvider
from tests.support.certificates import Authority
from tests.support.network import LOOPBACK
from tests.support.tokens import CLIENT_SECRET, Answer, TokenServer
from tests.support.waiting import DEADLINE_S, wait_until


@pytest.fixture
def server():
    with TokenServer(lifetime_s=100) as server:
        yield server


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def provider(server, clock):
    return TokenProvider(server.settings(sasl_oauth_scope="a b"), lambda: clock.now, DEADLINE_S)


def failure(provider):
    with pytest.raises(NoToken) as caught:
        provider.token()
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_one_token_serves_everyone_until_it_is_due(server, provider, clock):
    with ThreadPoolExecutor(8) as pool:
        tokens = set(pool.map(lambda _: provider.token(), range(8)))
    clock.now = 74
    assert [*tokens] == [provider.token()] == server.issued
    assert server.forms == [{"grant_type": "client_credentials", "scope": "a b"}]

    clock.now = 76
    wait_until(lambda: provider.token() not in tokens, "a new token")
    assert len(server.issued) == 2


def test_an_outage_matters_only_once_the_token_has_expired(server, provider, clock, caplog):
    first = provider.token()
    server.override = lambda: Answer(503, b"later")
    clock.now = 80
    assert provider.token() == first
    wait_until(lambda: "Cannot renew" in caplog.text, "a warning")

    clock.now = 100
    assert "HTTP 503" in failure(provider)
    server.override = None
    assert "HTTP 503" in failure(provider)  # it does not ask again at once
    clock.now += RETRY_SECONDS
    assert provider.token() == server.issued[1]


def test_a_server_that_does_not_answer(server):
    release = threading.Event()
    server.override = lambda: release.wait() and Answer(500, b"")
    try:
        assert "timed out" in failure(TokenProvider(server.settings(), timeout_seconds=0.1))
    finally:
        release.set()


def test_a_wrong_secret(server):
    settings = server.settings(sasl_oauth_client_secret="not-hunter2")
    assert failure(TokenProvider(settings)).endswith("HTTP 401 invalid_client")


@pytest.mark.parametrize(
    "answer",
    [
        Answer(200, b"<html>hunter2"),
        Answer(200, {"token": "hunter2"}),
        Answer(200, {"access_token": "hunter2\x01a=b"}),
        Answer(200, {"access_token": "hunter2", "expires_in": 0}),
        Answer(400, {"error": CLIENT_SECRET}),
    ],
)
def test_an_answer_without_a_token_is_not_quoted(server, provider, answer):
    server.override = lambda: answer
    assert "without a usable token" in failure(provider)


@pytest.mark.parametrize("lifetime", [{}, {"expires_in": "3599"}])
def test_a_lifetime_may_be_absent_or_text(server, provider, lifetime):
    server.override = lambda: Answer(200, {"access_token": "t", **lifetime})
    assert provider.token() == "t"


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(server, provider, status):
    with TokenServer() as elsewhere:
        server.override = lambda: Answer(status, b"", {"Location": elsewhere.url})
        assert "redirects are not followed" in failure(provider)
    assert not elsewhere.forms


def test_plain_http_does_not_go_through_a_proxy(server, provider, monkeypatch):
    with TokenServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert provider.token() == server.issued[0]
    assert not proxy.forms


@pytest.mark.parametrize(("host", "is_trusted"), [(LOOPBACK, False), ("other.invalid", True)])
def test_the_secret_only_goes_to_a_verified_server(tmp_path, host, is_trusted):
    authority = Authority(tmp_path)
    trust = {"sasl_oauth_cafile": authority.cafile} if is_trusted else {}
    with TokenServer(authority.issue(host)) as server:
        assert "certificate verify failed" in failure(TokenProvider(server.settings(**trust)))
    assert not server.forms
