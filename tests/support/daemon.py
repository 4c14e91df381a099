"""`model-monitor` as a user runs it: a command line in, HTTP and a log out."""

import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import yaml

from tests.support.kafka import Kafka
from tests.support.network import Response, http_get
from tests.support.process import Process
from tests.support.scrape import Scrape
from tests.support.waiting import DEADLINE_S

PROGRAM = (sys.executable, "-m", "monitor")
ANY_PORT = "127.0.0.1:0"
START_DEADLINE_S = 300  # a first start compiles

_SERVING = re.compile(r"Serving metrics at https?://(\S+)/metrics")


def run_command(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*PROGRAM, *arguments], capture_output=True, text=True, timeout=START_DEADLINE_S
    )


def write_config(folder: Path, kafka: Kafka, models: Mapping[str, Any], **settings: Any) -> Path:
    connection = {"bootstrap_servers": kafka.bootstrap_servers, **kafka.client_options}
    if isinstance(version := connection.get("api_version"), tuple):
        connection["api_version"] = ".".join(map(str, version))  # as a file spells it
    config = {"kafka": connection, "listen": ANY_PORT, **settings, "models": models}
    return write_yaml(folder / "config.yaml", config)


def write_yaml(file: Path, content: Mapping[str, Any]) -> Path:
    class WithoutAnchors(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    file.write_text(yaml.dump(content, Dumper=WithoutAnchors, sort_keys=False))
    return file


class Daemon(Process):
    """A context manager for a command that serves metrics. Entering waits until it does."""

    address: str

    def __init__(
        self,
        arguments: Sequence[str | Path],
        folder: Path,
        program: Sequence[str | Path] = PROGRAM,
        env: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__([*program, *arguments], folder / "daemon.log", env)

    def __enter__(self) -> Self:
        try:
            self.address = self.wait_until(
                lambda: _SERVING.search(self.log), "it to serve", deadline_s=START_DEADLINE_S
            )[1]
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def get(self, path: str) -> Response:
        return http_get(f"http://{self.address}{path}")

    def scrape(self) -> Scrape:
        status, text = self.get("/metrics")
        assert status == 200, self.log_tail()
        return Scrape(text)

    def scrape_until(
        self, condition: Callable[[Scrape], object], what: str, deadline_s: float = DEADLINE_S
    ) -> Scrape:
        """Returns the first scrape that meets the condition."""
        __tracebackhide__ = True

        def matching_scrape() -> Scrape | None:
            scrape = self.scrape()
            return scrape if condition(scrape) else None

        return self.wait_until(matching_scrape, what, deadline_s=deadline_s, explain=self._series)

    def caught_up(self, model: str) -> Scrape:
        __tracebackhide__ = True
        return self.scrape_until(
            lambda scrape: scrape.value("model_monitor_caught_up", model=model) == 1,
            f"{model} to catch up",
        )

    def counted(self, model: str, cases: int, view: str = "live", window: str = "24h") -> Scrape:
        """Returns the first scrape with exactly this many cases in the window."""
        __tracebackhide__ = True
        labels = {"model": model, "view": view, "window": window}
        return self.scrape_until(
            lambda scrape: scrape.value("model_cases", **labels) == cases,
            f"{cases} cases in {labels}",
        )

    def _series(self) -> str:
        lines = self.get("/metrics").text.splitlines()
        return "\n".join(
            line for line in lines if line.startswith("model_") and line[-4:] != " 0.0"
        )
