"""Every argument of kafka-python's consumer: how it is read, or why it cannot be set.

A table, because importing kafka would slow `check` down. A test holds it to the library.
No message here shows a value: any of them may be a secret in the wrong place.
"""

import re

from monitor.config.entry import Entry, Reader
from monitor.config.readers import boolean, existing_file, integer, one_of
from monitor.config.urls import proxy_url, token_url
from monitor.config.values import parse_address

_INT32_MAX = 2**31 - 1
_OLDEST_API_VERSION = (0, 11)  # the first with record batches and transactions


def _servers(entry: Entry) -> list[str]:
    servers = []
    for item in entry.items():
        for server in filter(None, map(str.strip, item.text().split(","))):
            address = re.sub(r"^\w+://", "", server)  # Java clients allow a listener's name here
            if not _is_server(address):
                raise item.error(
                    "a server is not host:port. Write localhost:9092, with commas between several"
                )
            servers.append(address)
    if not servers:
        raise entry.error("no server is named. Give at least one, as in localhost:9092")
    return servers


def _is_server(text: str) -> bool:
    has_port = ":" in text.rpartition("]")[2]
    try:
        address = parse_address(text if has_port else f"{text}:9092")
    except ValueError:
        return False
    return address.port > 0 and not text.startswith(":") and not text.isdecimal()


def _api_version(entry: Entry) -> tuple[int, ...]:
    text = entry.text()
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){1,3}", text):
        raise entry.error("not a Kafka version. Write it like 2.3, or remove it to ask the broker")
    version = tuple(map(int, text.split(".")))[:2]  # a patch release never changes the protocol
    if version < _OLDEST_API_VERSION:
        raise entry.error("this version is too old. Use Kafka 0.11 or newer")
    return version


def _extensions(entry: Entry) -> dict[str, str]:
    extensions = {name: value.text() for name, value in entry.entries().items()}
    for name, value in extensions.items():  # as RFC 7628 allows them
        if name == "auth" or not re.fullmatch("[A-Za-z]+", name):
            raise entry.error_at(name, "not an extension's name. Use letters only, and not `auth`")
        if not re.fullmatch("[ -~]+", value):
            raise entry.error_at(name, "an extension's value is printable ASCII. Change it")
    return extensions


_positive = integer(1, _INT32_MAX)
_zero_or_more = integer(0, _INT32_MAX)

# Not the library's: `sources/oauth.py` makes its token provider of them.
OAUTH_READERS: dict[str, Reader] = {
    "sasl_oauth_token_url": token_url,
    "sasl_oauth_client_id": Entry.text,
    "sasl_oauth_client_secret": Entry.text,
    "sasl_oauth_scope": Entry.text,
    "sasl_oauth_cafile": existing_file,
    "sasl_oauth_extensions": _extensions,
}
KAFKA_READERS: dict[str, Reader] = {
    "bootstrap_servers": _servers,
    "api_version": _api_version,
    "client_id": Entry.text,
    "group_id": Entry.text,
    "client_rack": Entry.text,
    "client_dns_lookup": one_of("use_all_dns_ips", "resolve_canonical_bootstrap_servers_only"),
    "proxy_url": proxy_url,
    "security_protocol": one_of("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"),
    "sasl_mechanism": one_of(
        "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "GSSAPI", "AWS_MSK_IAM"
    ),
    "sasl_plain_username": Entry.text,
    "sasl_plain_password": Entry.text,
    **OAUTH_READERS,
    "sasl_kerberos_name": Entry.text,
    "sasl_kerberos_service_name": Entry.text,
    "sasl_kerberos_domain_name": Entry.text,
    "ssl_cafile": existing_file,
    "ssl_certfile": existing_file,
    "ssl_keyfile": existing_file,
    "ssl_password": Entry.text,
    "ssl_check_hostname": boolean,
    "bootstrap_timeout_ms": _positive,
    "request_timeout_ms": _positive,
    "connections_max_idle_ms": _positive,
    "metadata_max_age_ms": _positive,
    "retry_backoff_ms": _zero_or_more,
    "reconnect_backoff_ms": _zero_or_more,
    "reconnect_backoff_max_ms": _zero_or_more,
    "fetch_max_wait_ms": _zero_or_more,
    "fetch_min_bytes": _zero_or_more,
    "fetch_max_bytes": _positive,
    "max_partition_fetch_bytes": _positive,
    "enable_incremental_fetch_sessions": boolean,
    "max_in_flight_requests_per_connection": _positive,
    "receive_message_max_bytes": _positive,
    "receive_buffer_bytes": _positive,
    "send_buffer_bytes": _positive,
}

_KEYS_BY_REASON = {
    "the daemon always reads committed records, so that aborted ones never count": (
        "isolation_level",
    ),
    "the daemon chooses where to read from, as the top-level `start` tells it": (
        "auto_offset_reset",
    ),
    "the daemon reads every partition itself, joins no group, and commits at each checkpoint": (
        "group_instance_id",
        "enable_auto_commit",
        "auto_commit_interval_ms",
        "default_offset_commit_callback",
        "partition_assignment_strategy",
        "max_poll_interval_ms",
        "session_timeout_ms",
        "heartbeat_interval_ms",
    ),
    "the daemon reads the topics that the models name, and never creates one": (
        "allow_auto_create_topics",
        "exclude_internal_topics",
    ),
    "the daemon always verifies checksums": ("check_crcs",),
    "the daemon fetches and decodes whole record batches itself": (
        "key_deserializer",
        "value_deserializer",
        "max_poll_records",
        "consumer_timeout_ms",
    ),
    "the daemon exports its own metrics, not kafka-python's": (
        "metric_reporters",
        "metric_group_prefix",
        "metrics_enabled",
        "metrics_num_samples",
        "metrics_sample_window_ms",
    ),
    "it takes a Python object, which a file cannot give": (
        "kafka_client",
        "selector",
        "socket_options",
        "ssl_context",
    ),
    "kafka-python 3.0.13 accepts it but does not apply it": ("ssl_ciphers",),
    "kafka-python 3.0.13 fails when it loads a revocation list": ("ssl_crlfile",),
    "the daemon fetches tokens itself, from `sasl_oauth_token_url`": ("sasl_oauth_token_provider",),
    "`proxy_url` has replaced it": ("socks5_proxy",),
}
KAFKA_REFUSALS = {
    key: f"this key cannot be set, because {reason}. Remove it"
    for reason, keys in _KEYS_BY_REASON.items()
    for key in keys
}
