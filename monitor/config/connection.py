"""The `kafka` section, as arguments for kafka-python, and the rules that hold between them."""

from itertools import pairwise
from typing import Any

from monitor.config.certificates import check_authorities, check_identity
from monitor.config.entry import Entry
from monitor.config.kafka_keys import KAFKA_READERS, KAFKA_REFUSALS

# kafka-python refuses to start unless each is shorter than the next. These are its defaults.
ORDERED_TIMEOUTS_MS = {
    "fetch_max_wait_ms": 500,
    "request_timeout_ms": 30_000,
    "connections_max_idle_ms": 540_000,
}


def read_connection(entry: Entry, *, needs_kafka: bool) -> dict[str, Any]:
    section = entry.section(KAFKA_READERS, KAFKA_REFUSALS)
    if not needs_kafka:
        return {}  # the values name variables and files that only the daemon's host has
    options = {key: KAFKA_READERS[key](value) for key, value in section.items()}
    if "bootstrap_servers" not in options:
        raise entry.error_at(
            "bootstrap_servers", "the key is missing. Add `bootstrap_servers: HOST:PORT`"
        )
    _check_security(entry, options)
    _check_timeouts(entry, options)
    return options


def _check_security(entry: Entry, options: dict[str, Any]) -> None:
    def require(key: str, needed_by: str) -> None:
        if key not in options:
            raise entry.error_at(needed_by, f"it needs `{key}`. Add that key")

    # An explicit protocol may leave keys unused, so that one file can serve several clusters.
    if "security_protocol" not in options:
        for key in options:
            if key.startswith(("sasl_", "ssl_")):
                raise entry.error_at(
                    key,
                    "it has no effect on a PLAINTEXT connection, which is the default. "
                    "Set `security_protocol` to SSL, SASL_SSL or SASL_PLAINTEXT",
                )
    elif options["security_protocol"].startswith("SASL"):
        require("sasl_mechanism", needed_by="security_protocol")
        if options["sasl_mechanism"].startswith(("PLAIN", "SCRAM")):
            require("sasl_plain_username", needed_by="sasl_mechanism")
            require("sasl_plain_password", needed_by="sasl_mechanism")
        elif options["sasl_mechanism"] == "OAUTHBEARER":
            for key in ("token_url", "client_id", "client_secret"):
                require(f"sasl_oauth_{key}", needed_by="sasl_mechanism")
            check_authorities(entry, options, "sasl_oauth_cafile")
    if "ssl_keyfile" in options:
        require("ssl_certfile", needed_by="ssl_keyfile")
    if options.get("security_protocol", "").endswith("SSL"):
        check_authorities(entry, options, "ssl_cafile")
        check_identity(entry, options)


def _check_timeouts(entry: Entry, options: dict[str, Any]) -> None:
    timeouts_ms = ORDERED_TIMEOUTS_MS | options
    for shorter, longer in pairwise(ORDERED_TIMEOUTS_MS):
        if timeouts_ms[shorter] >= timeouts_ms[longer]:
            raise entry.error_at(
                shorter if shorter in options else longer,
                f"`{shorter}` must be less than `{longer}` (their defaults are "
                f"{ORDERED_TIMEOUTS_MS[shorter]} and {ORDERED_TIMEOUTS_MS[longer]}). Change one",
            )
