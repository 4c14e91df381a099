"""TLS and SASL on a real broker. Every secret here holds the word `hunter2`."""

import json
import os
import shutil
import socket

import pytest

from tests.end_to_end.events import LIVE, Topics, cells, outcome, prediction
from tests.support import local_cluster
from tests.support.certificates import Authority
from tests.support.kafka import Kafka
from tests.support.network import LOOPBACK
from tests.support.programs import require
from tests.support.secure_cluster import PASSWORD, USER, SecureCluster
from tests.support.tokens import Answer, TokenServer

LARGE_CASES = 4000


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="module")
def tokens(authority):
    with TokenServer(authority.issue(LOOPBACK), lifetime_s=3) as server:
        yield server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, authority, tokens):
    require("Kafka on Java", local_cluster.why_unavailable())
    with SecureCluster(tmp_path_factory.mktemp("kafka"), authority, tokens) as cluster:
        cluster.add_scram_user()
        yield cluster


@pytest.fixture(scope="module")
def models(cluster):
    """8 MB, so that a fetch spans hundreds of TLS records and many reads."""
    topics = Topics(Kafka(cluster.bootstrap_servers), partitions=4)
    topics.true_positives(range(LARGE_CASES), padding=os.urandom(1000).hex())
    return {"m": topics.model()}


@pytest.fixture(scope="module")
def secret_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("secrets") / "password"
    file.write_text(f"{PASSWORD}\n")
    return file


def login(mechanism, password=PASSWORD):
    return {
        "sasl_mechanism": mechanism,
        "sasl_plain_username": USER,
        "sasl_plain_password": password,
    }


def assert_no_secret_is_shown(monitor, tokens):
    shown = monitor.log + monitor.get("/").text + monitor.get("/metrics").text
    assert not [secret for secret in ("hunter2", *tokens.issued) if secret in shown]
    assert "Traceback" not in shown


@pytest.mark.parametrize(
    "kind", ["TLS", "mutual TLS", "PLAIN", "PLAIN without TLS", "SCRAM-SHA-256", "SCRAM-SHA-512"]
)
def test_it_reads(cluster, authority, tokens, models, daemon, secret_file, monkeypatch, kind):
    monkeypatch.setenv("PASSWORD", PASSWORD)
    if kind == "TLS":
        kafka = cluster.listener("tls")
    elif kind == "mutual TLS":
        identity = authority.issue("monitor", PASSWORD).settings()
        kafka = cluster.listener("mutual", **identity, ssl_password="${PASSWORD}")
    elif kind == "PLAIN without TLS":
        kafka = cluster.listener("clear", **login("PLAIN", "${PASSWORD}"))
    else:
        kafka = cluster.listener("sasl", **login(kind, f"${{file:{secret_file}}}"))

    monitor = daemon(kafka, models)

    assert monitor.counted("m", LARGE_CASES).counts(**LIVE) == cells(tp=LARGE_CASES)
    assert_no_secret_is_shown(monitor, tokens)


def test_oauth_outlasts_an_outage_of_the_token_server_and_its_tokens(
    cluster, authority, tokens, daemon, monkeypatch
):
    topics = Topics(Kafka(cluster.bootstrap_servers))
    topics.predict(prediction("a"))
    settings = tokens.settings(
        sasl_oauth_cafile=authority.cafile, sasl_oauth_extensions={"logicalCluster": "a"}
    )
    monkeypatch.setattr(tokens, "override", lambda: Answer(503, b""))
    kafka = cluster.listener("sasl", **settings, bootstrap_timeout_ms=2000)
    monitor = daemon(kafka, {"m": topics.model()})
    monitor.wait_for_log("HTTP 503")

    tokens.override = None
    monitor.caught_up("m")
    issued = len(tokens.issued)
    monitor.wait_until(lambda: len(tokens.issued) >= issued + 2, "the first token to expire")
    topics.observe(outcome("a"))

    assert monitor.counted("m", 1).counts(**LIVE) == cells(tp=1)
    assert_no_secret_is_shown(monitor, tokens)


# What the log must say of each.
MISTAKES = {
    "wrong PLAIN password": "Invalid username or password",
    "wrong SCRAM password": "invalid credentials",
    "wrong mechanism": "UnsupportedSaslMechanism",
    "wrong client secret": "HTTP 401 invalid_client",
    "token of another issuer": "invalid_token",
    "untrusted certificate": "unable to get local issuer certificate",
    "wrong host name": f"certificate is not valid for '{LOOPBACK}'",
    "no client certificate": "KafkaConnectionError",  # the broker's alert, or its reset
    "TLS on a plain port": "Handshake failed",
    "silent port": "TLS handshake timed out",
    "proxy that is down": "ECONNREFUSED",
}


@pytest.fixture(scope="module")
def mistaken(cluster, authority, tokens, tmp_path_factory):
    trust = {"sasl_oauth_cafile": authority.cafile}
    stranger = Authority(tmp_path_factory.mktemp("stranger"))
    with (
        TokenServer() as other_issuer,
        socket.create_server((LOOPBACK, 0)) as silent,
        socket.socket() as closed,
    ):
        closed.bind((LOOPBACK, 0))
        tls = cluster.listener("tls").client_options
        yield {
            "wrong PLAIN password": cluster.listener("sasl", **login("PLAIN", "not-hunter2")),
            "wrong SCRAM password": cluster.listener("sasl", **login("SCRAM-SHA-512", "hunter2")),
            "wrong mechanism": cluster.listener("clear", **login("SCRAM-SHA-256")),
            "wrong client secret": cluster.listener(
                "sasl", **tokens.settings(sasl_oauth_client_secret="not-hunter2", **trust)
            ),
            "token of another issuer": cluster.listener("sasl", **other_issuer.settings()),
            "untrusted certificate": cluster.listener("tls", ssl_cafile=stranger.cafile),
            "wrong host name": cluster.listener("misnamed"),
            "no client certificate": cluster.listener("mutual"),
            "TLS on a plain port": Kafka(cluster.bootstrap_servers, tls),
            "silent port": Kafka("{}:{}".format(*silent.getsockname()), tls),
            "proxy that is down": cluster.listener(
                "tls", proxy_url="http://u:hunter2@{}:{}".format(*closed.getsockname())
            ),
        }


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_and_the_daemon_stays_up(mistaken, tokens, models, daemon, mistake):
    kafka = mistaken[mistake]
    kafka.client_options["bootstrap_timeout_ms"] = 1500

    monitor = daemon(kafka, models, log_format="json")

    monitor.wait_for_log("Cannot connect")
    messages = [json.loads(line)["message"] for line in monitor.log.splitlines()]
    (message,) = (message for message in messages if "Cannot connect" in message)
    assert MISTAKES[mistake] in message
    assert (monitor.get("/-/healthy").status, monitor.get("/-/ready").status) == (200, 503)
    assert_no_secret_is_shown(monitor, tokens)


def test_it_keeps_trying_until_the_certificate_is_trusted(
    cluster, authority, models, daemon, tmp_path
):
    cafile = Authority(tmp_path).cafile
    monitor = daemon(cluster.listener("tls", ssl_cafile=cafile, bootstrap_timeout_ms=1500), models)
    monitor.wait_for_log("certificate verify failed")

    shutil.copy(authority.cafile, cafile)

    assert monitor.counted("m", LARGE_CASES).counts(**LIVE) == cells(tp=LARGE_CASES)
