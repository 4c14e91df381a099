"""One real broker with a listener for each kind of security, beside its plain one."""

from pathlib import Path
from typing import Any

import pytest
from confluent_kafka.admin import (
    AdminClient,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

from tests.support.certificates import Authority, Identity
from tests.support.kafka import Kafka
from tests.support.local_cluster import LocalCluster, Node
from tests.support.network import LOOPBACK, free_ports
from tests.support.tokens import AUDIENCE, TokenServer
from tests.support.waiting import DEADLINE_S

USER, PASSWORD = "monitor", "password-hunter2"
PROTOCOLS = {
    "tls": "SSL",
    "mutual": "SSL",
    "misnamed": "SSL",  # its certificate is for another host
    "sasl": "SASL_SSL",
    "clear": "SASL_PLAINTEXT",
}
_SECURITY = "org.apache.kafka.common.security"


class SecureCluster(LocalCluster):
    def __init__(self, folder: Path, authority: Authority, tokens: TokenServer) -> None:
        super().__init__(folder, properties=self._security)
        self._authority = authority
        self._key_set = folder / "jwks.json"
        self._key_set.write_text(tokens.key_set())
        node = self.nodes[0]
        addresses = (f"{LOOPBACK}:{port}" for port in free_ports(len(PROTOCOLS) + 2))
        unused = (one for one in addresses if one not in (node.address, node.controller_address))
        self._addresses = dict(zip(PROTOCOLS, unused, strict=False))

    def start(self) -> None:
        allowed = f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={self._key_set.as_uri()}"
        with pytest.MonkeyPatch.context() as environment:
            environment.setenv("JDK_JAVA_OPTIONS", allowed, prepend=" ")
            super().start()

    def add_scram_user(self) -> None:
        admin = AdminClient({"bootstrap.servers": self.bootstrap_servers})
        for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
            info = ScramCredentialInfo(mechanism, 4096)
            change = UserScramCredentialUpsertion(USER, info, PASSWORD.encode())
            admin.alter_user_scram_credentials([change])[USER].result(DEADLINE_S)

    def listener(self, name: str, **options: Any) -> Kafka:
        """How the daemon reaches it."""
        usual = {"security_protocol": PROTOCOLS[name], "ssl_cafile": self._authority.cafile}
        return Kafka(self._addresses[name], usual | options)

    def _security(self, node: Node) -> dict[str, object]:
        listeners = {"PLAINTEXT": node.address, "CONTROLLER": node.controller_address}
        listeners |= {name.upper(): address for name, address in self._addresses.items()}
        protocols = (f"{name}:{PROTOCOLS.get(name.lower(), 'PLAINTEXT')}" for name in listeners)
        plain = f'{_SECURITY}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";'
        scram = f"{_SECURITY}.scram.ScramLoginModule required;"
        bearer = f"{_SECURITY}.oauthbearer.OAuthBearerLoginModule required;"
        oauth = "listener.name.sasl.oauthbearer"
        return {
            "listeners": ",".join(f"{name}://{address}" for name, address in listeners.items()),
            "listener.security.protocol.map": ",".join(protocols),
            "num.network.threads": 1,
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": _key_store(self._authority.issue(LOOPBACK)),
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self._authority.cafile,
            "listener.name.mutual.ssl.client.auth": "required",
            "listener.name.misnamed.ssl.keystore.location": _key_store(
                self._authority.issue("other.invalid")
            ),
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
            "listener.name.clear.sasl.enabled.mechanisms": "PLAIN",
            "listener.name.clear.plain.sasl.jaas.config": plain,
            "listener.name.sasl.plain.sasl.jaas.config": plain,
            "listener.name.sasl.scram-sha-256.sasl.jaas.config": scram,
            "listener.name.sasl.scram-sha-512.sasl.jaas.config": scram,
            f"{oauth}.sasl.jaas.config": bearer,
            f"{oauth}.sasl.server.callback.handler.class": (
                f"{_SECURITY}.oauthbearer.OAuthBearerValidatorCallbackHandler"
            ),
            # With this, a session also ends when its token does.
            f"{oauth}.connections.max.reauth.ms": 3_600_000,
            "sasl.oauthbearer.jwks.endpoint.url": self._key_set.as_uri(),
            "sasl.oauthbearer.expected.audience": AUDIENCE,
            "sasl.oauthbearer.clock.skew.seconds": 0,
        }


def _key_store(identity: Identity) -> Path:
    store = Path(f"{identity.certfile}.store")
    store.write_text(Path(identity.keyfile).read_text() + Path(identity.certfile).read_text())
    return store
