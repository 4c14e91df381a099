import pytest
from kafka import KafkaConsumer
from kafka.protocol.broker_version_data import BrokerVersionData

from monitor.config.connection import ORDERED_TIMEOUTS_MS
from monitor.config.kafka_keys import KAFKA_READERS, KAFKA_REFUSALS, OAUTH_READERS
from tests.config.files import kafka, servers
from tests.support.certificates import Authority

DEFAULTS = KafkaConsumer.DEFAULT_CONFIG


def test_every_key_of_the_library_is_either_read_or_refused():
    assert sorted([*KAFKA_READERS, *KAFKA_REFUSALS]) == sorted([*DEFAULTS, *OAUTH_READERS])


def test_the_ordered_timeouts_are_the_defaults_of_the_library():
    assert ORDERED_TIMEOUTS_MS.items() <= DEFAULTS.items()


def test_the_defaults_of_the_library_are_read_back_with_their_types(load):
    defaults = {key: DEFAULTS[key] for key in KAFKA_READERS if DEFAULTS.get(key)}
    del defaults["bootstrap_servers"]
    options = load(kafka(*(f"{key}: {value}" for key, value in defaults.items()))).kafka
    assert {key: repr(options[key]) for key in defaults} == {
        key: repr(value) for key, value in defaults.items()
    }


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("broker", ["broker"]),
        ("a:1, b:2,", ["a:1", "b:2"]),
        ("[a:1, 'b:2,c:3']", ["a:1", "b:2", "c:3"]),
        ("'[::1]:9092,[::1]'", ["[::1]:9092", "[::1]"]),
        ("SASL_SSL://a:1", ["a:1"]),
    ],
)
def test_bootstrap_servers(load, value, expected):
    assert load(servers(value)).kafka == {"bootstrap_servers": expected}


@pytest.mark.parametrize(
    ("text", "expected"), [("2.3", (2, 3)), ("'3.9.1'", (3, 9)), ("0.11", (0, 11))]
)
def test_api_version_is_what_the_library_takes(load, text, expected):
    version = load(kafka(f"api_version: {text}")).kafka["api_version"]
    assert version == BrokerVersionData(version).broker_version == expected


def test_credentials_are_text_and_stay_out_of_the_repr(load):
    settings = load(
        kafka(
            "security_protocol: sasl_ssl",
            "sasl_mechanism: scram-sha-256",
            "sasl_plain_username: no",
            "sasl_plain_password: 0123456",
            "ssl_check_hostname: no",
        )
    )
    assert settings.kafka == {
        "bootstrap_servers": ["localhost:9092"],
        "security_protocol": "SASL_SSL",
        "sasl_mechanism": "SCRAM-SHA-256",
        "sasl_plain_username": "no",
        "sasl_plain_password": "0123456",
        "ssl_check_hostname": False,
    }
    assert "0123456" not in repr(settings)


def test_certificates_are_found_beside_the_configuration(load, config_path):
    authority = Authority(config_path.parent)
    certfile, keyfile = authority.issue("client")
    files = "ssl_cafile: ca.pem", f"ssl_certfile: {certfile}", "ssl_keyfile: client.key"
    options = load(kafka("security_protocol: SSL", *files)).kafka
    assert options["ssl_cafile"] == authority.cafile
    assert (options["ssl_certfile"], options["ssl_keyfile"]) == (certfile, keyfile)
