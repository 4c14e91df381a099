"""Apache Kafka as Java processes on this machine, from jars that Maven resolves."""

import base64
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from tests.support.network import LOOPBACK, free_ports
from tests.support.paths import CACHE
from tests.support.process import Process
from tests.support.server_properties import HEAP_OPTIONS, KAFKA_VERSION, STARTED, common_properties

JARS = CACHE / f"kafka-{KAFKA_VERSION}"
JAVA_VERSION_NEEDED = 17
START_DEADLINE_S = 180

POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>model-monitor</groupId>
  <artifactId>test-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>{KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
"""


def why_unavailable() -> str | None:
    if _java_version() < JAVA_VERSION_NEEDED:
        return f"Java {JAVA_VERSION_NEEDED} or newer is not installed"
    if not JARS.is_dir() and not shutil.which("mvn"):
        return "Maven is not installed"
    return None


class Node:
    """One broker and controller. It keeps its ports and its data across restarts."""

    def __init__(self, node_id: int, folder: Path, port: int, controller_port: int) -> None:
        self.id = node_id
        self.folder = folder
        self.address = f"{LOOPBACK}:{port}"
        self.controller_address = f"{LOOPBACK}:{controller_port}"
        self._properties_file = folder / "server.properties"
        self._process: Process | None = None

    def format(self, cluster_id: str, properties: Mapping[str, object]) -> None:
        self.folder.mkdir(parents=True)
        self._properties_file.write_text("".join(f"{k}={v}\n" for k, v in properties.items()))
        _run(
            _java(
                "kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", self._properties_file
            )
        )

    def launch(self) -> Process:
        """Starts without waiting, because a node is not up until most controllers are."""
        if self._process is None or not self._process.running:
            command = _java("kafka.Kafka", self._properties_file)
            self._process = Process(command, self.folder / "server.log")
        return self._process

    def start(self) -> None:
        process = self.launch()
        process.wait_until(
            lambda: STARTED in process.log, "Kafka to start", deadline_s=START_DEADLINE_S
        )

    def stop(self) -> None:
        if self._process:
            self._process.stop()

    def kill(self) -> None:
        if self._process:
            self._process.kill()


class LocalCluster:
    """A context manager. `properties` override the defaults, for all nodes or node by node."""

    def __init__(
        self,
        folder: Path,
        nodes: int = 1,
        properties: Mapping[str, object] | Callable[[Node], Mapping[str, object]] | None = None,
    ) -> None:
        ports = iter(free_ports(2 * nodes))
        self.nodes = [
            Node(node_id, folder / f"node-{node_id}", next(ports), next(ports))
            for node_id in range(1, nodes + 1)
        ]
        self.bootstrap_servers = ",".join(node.address for node in self.nodes)
        self._overrides = properties if callable(properties) else lambda _: properties or {}

    def __enter__(self) -> Self:
        _resolve_jars()
        # Hexadecimal digits encode to no "-", which the storage tool would take for an option.
        cluster_id = base64.urlsafe_b64encode(uuid.uuid4().hex[:16].encode()).decode().rstrip("=")
        for node in self.nodes:
            node.format(cluster_id, self._properties(node))
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        for node in self.nodes:
            shutil.rmtree(node.folder / "data")

    def start(self) -> None:
        for node in self.nodes:
            node.launch()
        for node in self.nodes:
            node.start()

    def stop(self) -> None:
        for node in self.nodes:
            node.stop()

    def kill(self) -> None:
        for node in self.nodes:
            node.kill()

    def _properties(self, node: Node) -> dict[str, object]:
        voters = (f"{voter.id}@{voter.controller_address}" for voter in self.nodes)
        return {
            **common_properties(len(self.nodes)),
            "node.id": node.id,
            "log.dirs": node.folder / "data",
            "listeners": f"PLAINTEXT://{node.address},CONTROLLER://{node.controller_address}",
            "controller.quorum.voters": ",".join(voters),
            **self._overrides(node),
        }


def _java(main_class: str, *arguments: str | Path) -> list[str | Path]:
    # The quick compiler and the serial collector start fastest and leave the cores to the daemon.
    options = (*HEAP_OPTIONS, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
    return ["java", *options, "-cp", JARS / "*", main_class, *arguments]


def _java_version() -> int:
    if not shutil.which("java"):
        return 0
    command = ["java", "-XshowSettings:properties", "-version"]
    for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines():
        name, _, value = line.strip().partition(" = ")
        if name == "java.specification.version":
            return int(value.split(".")[0])
    return 0


def _resolve_jars() -> None:
    if JARS.is_dir():
        return
    CACHE.mkdir(exist_ok=True)
    # Renamed into place when complete, so that an interrupted download is never taken for one.
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        pom, jars = Path(scratch, "pom.xml"), Path(scratch, "jars")
        pom.write_text(POM)
        goal = "dependency:copy-dependencies"
        _run(["mvn", "--batch-mode", "--quiet", "--file", pom, goal, f"-DoutputDirectory={jars}"])
        if not JARS.is_dir():  # another test run may have finished first
            jars.rename(JARS)


def _run(command: list[str | Path]) -> None:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"{command} failed:\n{result.stdout}{result.stderr}")
