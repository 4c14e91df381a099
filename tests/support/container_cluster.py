"""Apache Kafka in its official container image."""

import shutil
import subprocess
from typing import Self

from testcontainers.core.container import DockerContainer

from tests.support.network import LOOPBACK, free_ports
from tests.support.server_properties import HEAP_OPTIONS, KAFKA_VERSION, STARTED, common_properties
from tests.support.waiting import wait_until

CLIENT_PORT = 9092
START_DEADLINE_S = 180


def why_unavailable() -> str | None:
    if not shutil.which("docker"):
        return "Docker is not installed"
    if subprocess.run(["docker", "info"], capture_output=True).returncode:
        return "Docker is not running"
    return None


class ContainerCluster:
    """A context manager for one node. Its host port is fixed, so it survives a restart."""

    def __init__(self) -> None:
        (port,) = free_ports(1)
        self.bootstrap_servers = f"{LOOPBACK}:{port}"
        # The broker reaches itself on a listener of its own: the host's port is not open to it.
        internal = "INTERNAL://localhost:9093"
        properties = {
            **common_properties(nodes=1),
            "node.id": 1,
            "listeners": f"CLIENT://:{CLIENT_PORT},{internal},CONTROLLER://localhost:9094",
            "advertised.listeners": f"CLIENT://{self.bootstrap_servers},{internal}",
            "listener.security.protocol.map": (
                "CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT"
            ),
            "inter.broker.listener.name": "INTERNAL",
            "controller.quorum.voters": "1@localhost:9094",
        }
        self._container = DockerContainer(f"apache/kafka:{KAFKA_VERSION}")
        # `with_bind_ports` cannot name an interface, and would open the broker to the network.
        self._container.ports[str(CLIENT_PORT)] = (LOOPBACK, port)
        self._container.with_env("KAFKA_HEAP_OPTS", " ".join(HEAP_OPTIONS))
        for name, value in properties.items():
            self._container.with_env(f"KAFKA_{name.upper().replace('.', '_')}", str(value))

    def __enter__(self) -> Self:
        self._container.start()
        try:
            self._wait_for_start(earlier_starts=0)
        except BaseException:
            self._container.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._container.stop()

    def start(self) -> None:
        earlier_starts = self._log().count(STARTED)
        self._container.get_wrapped_container().start()
        self._wait_for_start(earlier_starts)

    def stop(self) -> None:
        self._container.get_wrapped_container().stop()

    def kill(self) -> None:
        container = self._container.get_wrapped_container()
        container.kill()
        container.wait()

    def _wait_for_start(self, earlier_starts: int) -> None:
        wait_until(
            lambda: self._log().count(STARTED) > earlier_starts,
            "Kafka to start",
            deadline_s=START_DEADLINE_S,
            explain=self._log,
        )

    def _log(self) -> str:
        return b"".join(self._container.get_logs()).decode(errors="replace")
