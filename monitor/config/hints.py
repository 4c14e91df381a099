"""What the writer of an unknown key most likely meant."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

# The keys of each level of the file, by the words that say where that level is.
Levels = Mapping[str, Collection[str]]

_NAMES_IN_OTHER_CLIENTS = {
    "brokers": "bootstrap_servers",
    "metadata_broker_list": "bootstrap_servers",
    "sasl_username": "sasl_plain_username",
    "sasl_password": "sasl_plain_password",
    "sasl_jaas_config": "sasl_plain_username",
    "sasl_oauthbearer_token_endpoint_url": "sasl_oauth_token_url",
    "sasl_oauthbearer_client_id": "sasl_oauth_client_id",
    "sasl_oauthbearer_client_secret": "sasl_oauth_client_secret",
    "ssl_ca_location": "ssl_cafile",
    "ssl_truststore_location": "ssl_cafile",
    "ssl_certificate_location": "ssl_certfile",
    "ssl_keystore_location": "ssl_certfile",
    "ssl_key_location": "ssl_keyfile",
    "ssl_key_password": "ssl_password",
    "ssl_endpoint_identification_algorithm": "ssl_check_hostname",
    "fetch_wait_max_ms": "fetch_max_wait_ms",
}


def usual_spelling(key: str) -> str:
    """`bootstrap.servers`, `Bootstrap-Servers` and `brokers` are all `bootstrap_servers`."""
    key = re.sub(r"[-. ]", "_", key.lower())
    return _NAMES_IN_OTHER_CLIENTS.get(key, key)


def hint_for_key(key: str, valid: Collection[str], levels: Levels) -> str:
    spelling = usual_spelling(key)
    places = [place for place, keys in levels.items() if spelling in keys and spelling not in valid]
    hints = [f"Did you mean `{near}`?" for near in get_close_matches(spelling, valid, 1, 0.7)]
    if places:
        hints.append(f"`{spelling}` belongs {' or '.join(places)}")
    if hints:
        return " ".join(hints)
    nearest = get_close_matches(spelling, valid, 1, 0)[0]
    return f"The nearest is `{nearest}`; the keys here are {', '.join(valid)}"
