"""Secrets, certificates and URLs: mistakes are named when the file is read, and never quoted."""

import os
import traceback

import pytest

from monitor.config.settings import HttpSecurity
from monitor.errors import InputError
from tests.config.files import kafka, top
from tests.support.certificates import Authority

SECRET = "hunter2"
SSL = "security_protocol: SSL"
OAUTH = ("security_protocol: SASL_SSL", "sasl_mechanism: OAUTHBEARER")
CLIENT = ("sasl_oauth_client_id: monitor", f"sasl_oauth_client_secret: {SECRET}")
FROM_FILE = top("http:", "  username: u", "  password: ${file:password}")


@pytest.fixture
def certificates(tmp_path):
    authority = Authority(tmp_path)
    authority.issue("a")
    authority.issue("b")
    authority.issue("locked", SECRET)


def refusal(load, content):
    with pytest.raises(InputError) as caught:
        load(content)
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


@pytest.mark.parametrize(
    ("stored", "value"),
    [(b"a b \n", "a b "), (b"\xef\xbb\xbfa\r\n", "a"), (b"${HOME}: #", "${HOME}: #")],
)
def test_a_file_beside_the_configuration_gives_a_value(load, tmp_path, stored, value):
    (tmp_path / "password").write_bytes(stored)
    assert load(FROM_FILE).http.password == value


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (None, "cannot read"),
        (b"\n", "is empty"),
        (SECRET.encode() + b"\xff", "not UTF-8"),
        (SECRET.encode() * 10_000, "over 64 KiB"),
    ],
    ids=["absent", "empty", "binary", "huge"],
)
def test_a_file_that_holds_no_value(load, tmp_path, stored, cause):
    if stored:
        (tmp_path / "password").write_bytes(stored)
    assert cause in refusal(load, FROM_FILE)


def test_a_variable_that_is_not_text(load, monkeypatch):
    monkeypatch.setenv("BINARY", os.fsdecode(SECRET.encode() + b"\xff"))
    assert "BINARY is not UTF-8" in refusal(load, kafka("client_id: ${BINARY}"))


def test_replay_reads_no_secret(load):
    assert load(FROM_FILE, needs_kafka=False).http == HttpSecurity()


def test_secrets_stay_out_of_the_repr(load, certificates, tmp_path):
    files = f"ssl_certfile: locked.pem, ssl_keyfile: locked.key, ssl_password: {SECRET}"
    settings = load(top(f"http: {{{files}, username: u, password: {SECRET}}}"))
    assert settings.http == HttpSecurity(
        str(tmp_path / "locked.pem"), str(tmp_path / "locked.key"), SECRET, "u", SECRET
    )
    assert SECRET not in repr(settings)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["ssl_certfile: a.key"], "ssl_certfile: the file holds no certificate"),
        (["ssl_certfile: a.pem"], "ssl_certfile: the file holds no usable private key"),
        (["ssl_certfile: a.pem", "ssl_keyfile: b.key"], "not the certificate's"),
        (["ssl_certfile: locked.pem", "ssl_keyfile: locked.key"], "is encrypted"),
        (
            ["ssl_certfile: locked.pem", "ssl_keyfile: locked.key", f"ssl_password: not-{SECRET}"],
            "its right password",
        ),
    ],
)
def test_a_certificate_that_cannot_be_used(load, certificates, lines, cause):
    assert cause in refusal(load, kafka(SSL, *lines))
    assert cause in refusal(load, top(f"http: {{{', '.join(lines)}}}"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (kafka(SSL, "ssl_cafile: monitor.yaml"), "holds no certificate"),
        (top(f"http: {{password: {SECRET}}}"), "needs `username`"),
        (top("http: {username: u}"), "needs `password`"),
        (top("http: {ssl_keyfile: monitor.yaml}"), "needs `ssl_certfile`"),
        (top(f"http: {{username: 'u:{SECRET}', password: p}}"), "no colon"),
        (kafka(*OAUTH, *CLIENT), "needs `sasl_oauth_token_url`"),
        (kafka(*OAUTH, "sasl_oauth_token_url: http://idp.invalid/t"), "Use https"),
        (kafka(*OAUTH, "sasl_oauth_token_url: http://localhost.invalid/t"), "Use https"),
        (kafka(*OAUTH, "sasl_oauth_token_url: file:///token"), "not a URL"),
        (kafka(*OAUTH, f"sasl_oauth_token_url: https://u:{SECRET}@idp.invalid"), "credentials"),
        (kafka(*OAUTH, "sasl_oauth_extensions: {auth: x}"), "not an extension's name"),
        (kafka(*OAUTH, 'sasl_oauth_extensions: {a: "x\\x01y"}'), "printable ASCII"),
    ],
)
def test_mistakes(load, content, cause):
    assert cause in refusal(load, content)


@pytest.mark.parametrize(
    "url", ["https://idp.invalid/t?a=b", "http://localhost:81/t", "http://[::1]/t"]
)
def test_token_urls(load, url):
    options = load(kafka(*OAUTH, *CLIENT, f"sasl_oauth_token_url: {url}")).kafka
    assert options["sasl_oauth_token_url"] == url


@pytest.mark.parametrize(
    "url",
    [
        f"//u:{SECRET}@proxy:1080",
        f"u:{SECRET}@proxy:1080",
        f"ftp://u:{SECRET}@proxy:1080",
        f"socks5://u:{SECRET}@proxy",
        f"socks5://u:{SECRET}/x@proxy:1080",
        f"socks5://u:123#{SECRET}@proxy:1080",
        f"socks5://u:[{SECRET}@proxy:1080",
    ],
)
def test_a_proxy_url_that_the_library_would_misread_or_quote(load, url):
    assert "not a proxy's URL" in refusal(load, kafka(f"proxy_url: '{url}'"))


@pytest.mark.parametrize("url", ["socks5h://proxy:1080", "http://u:p@ss@[::1]:3128/"])
def test_proxy_urls(load, url):
    assert load(kafka(f"proxy_url: {url}")).kafka["proxy_url"] == url
