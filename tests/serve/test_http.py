"""The HTTP port in this process: security, and clients that behave badly."""

import base64
import gzip
import http.client
import os
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from socketserver import StreamRequestHandler
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from monitor.config.settings import Address, HttpSecurity
from monitor.serve.connections import MAX_CONNECTIONS, BoundedServer
from monitor.serve.http import MAX_REQUEST_BYTES, serving
from monitor.status import Status
from tests.support.certificates import Authority
from tests.support.network import LOOPBACK
from tests.support.waiting import DEADLINE_S, wait_until

ANY_PORT = Address(LOOPBACK, 0)
STATUS = Status((), {("topic", 0): 7})
LAG = b'model_monitor_lag_records{partition="0",topic="topic"} 7.0'
LOGIN = {"username": "prometheus", "password": "hunter2:é"}


@pytest.fixture
def serve():
    with ExitStack() as running:
        yield lambda healthy=lambda: True, **security: urlsplit(
            running.enter_context(
                serving(ANY_PORT, lambda: STATUS, healthy, HttpSecurity(**security))
            )
        )


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


def get(url, path="/metrics", authority=None, **headers):
    connection = (
        http.client.HTTPSConnection(url.netloc, context=authority.client_context())
        if authority
        else http.client.HTTPConnection(url.netloc)
    )
    connection.timeout = DEADLINE_S
    with closing(connection):
        connection.request(
            "GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()}
        )
        answer = connection.getresponse()
        return SimpleNamespace(status=answer.status, headers=answer.headers, body=answer.read())


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def is_cut(connection):
    try:
        return connection.recv(1, socket.MSG_DONTWAIT) == b""
    except BlockingIOError:
        return False
    except ConnectionResetError:
        return True


def test_health_follows_the_loop(serve):
    url = serve(healthy=iter([True, False]).__next__)
    assert [get(url, "/-/healthy").status for _ in range(2)] == [200, 503]


def test_metrics_are_compressed_on_request(serve):
    url = serve()
    compressed = get(url, Accept_Encoding="gzip")
    assert compressed.headers["Content-Encoding"] == "gzip"
    assert LAG in gzip.decompress(compressed.body)
    assert LAG in get(url).body


def test_a_password_guards_all_but_the_probes(serve):
    url = serve(**LOGIN)
    right = basic("prometheus:hunter2:é")
    wrong = ["", "Basic", "Basic é!", right[:-4], right.replace("Basic", "Bearer")]
    wrong += map(basic, ["prometheus:", "prometheus:hunter2", "other:hunter2:é", "None:None"])

    for path in ("/metrics", "/", "/other", "/-/ready/../../metrics"):
        for answer in (get(url, path), *(get(url, path, Authorization=one) for one in wrong)):
            assert answer.status == 401
            assert answer.headers["WWW-Authenticate"].startswith("Basic")
    assert LAG in get(url, Authorization=right).body
    assert get(url, "/", Authorization=right.replace("Basic", "basic")).status == 200
    assert [get(url, path).status for path in ("/-/healthy", "/-/ready")] == [200, 200]


def test_tls_serves_while_a_handshake_stalls_and_refuses_plain_http(serve, authority, caplog):
    url = serve(**authority.issue(LOOPBACK, "key").settings(), ssl_password="key")

    with socket.create_connection((url.hostname, url.port)) as stalled:
        assert url.scheme == "https"
        assert LAG in get(url, authority=authority).body
        assert not is_cut(stalled)
    with pytest.raises((OSError, http.client.HTTPException)):
        get(url)
    assert "Could not answer" not in caplog.text


def test_a_renewed_certificate_is_used_and_half_a_renewal_is_not(
    serve, authority, tmp_path, caplog
):
    identity = authority.issue(LOOPBACK)
    url = serve(**identity.settings())
    successor = Authority(tmp_path / "successor")
    renewed = successor.issue(LOOPBACK)

    os.replace(renewed.certfile, identity.certfile)
    assert get(url, authority=authority).status == 200
    assert "Keeping the old one" in caplog.text

    os.replace(renewed.keyfile, identity.keyfile)
    assert get(url, authority=successor).status == 200
    with pytest.raises(ssl.SSLCertVerificationError):
        get(url, authority=authority)


def test_idle_connections_make_room_for_a_scrape(serve):
    url = serve()
    with ExitStack() as held:
        idle = [
            held.enter_context(socket.create_connection((url.hostname, url.port)))
            for _ in range(MAX_CONNECTIONS + 20)
        ]
        assert LAG in get(url).body
        wait_until(lambda: all(map(is_cut, idle[:21])), "the oldest to be cut")
        assert not is_cut(idle[-1])


def test_a_crowd_of_scrapers_is_answered(serve):
    url = serve()
    with ThreadPoolExecutor(40) as pool:
        assert all(pool.map(lambda _: LAG in get(url).body, range(120)))


def test_a_long_request_is_dropped(serve):
    url = serve()
    assert get(url, Cookie="x" * (MAX_REQUEST_BYTES - 200)).status == 200
    with pytest.raises(ConnectionError):
        get(url, Cookie="x" * MAX_REQUEST_BYTES)


@pytest.mark.parametrize("is_trickling", [True, False], ids=["trickling", "not reading"])
def test_the_deadline_frees_the_thread_of_a_slow_client(is_trickling):
    freed = threading.Event()

    class Handler(StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.rfile.readline()
                while True:
                    self.wfile.write(bytes(1 << 20))
            freed.set()

    def go_on():
        with suppress(OSError):
            client.send(b"x" if is_trickling else b"\n")
        return freed.is_set()

    with BoundedServer(ANY_PORT, Handler, deadline_seconds=0.2) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with socket.create_connection(server.server_address) as client:
            assert wait_until(go_on, "the connection to be cut")
        server.shutdown()
