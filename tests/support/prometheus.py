"""A real Prometheus server scraping one target, and its linter."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

from tests.support.daemon import write_yaml
from tests.support.network import LOOPBACK, free_ports, http_get
from tests.support.process import Process


def why_unavailable() -> str | None:
    missing = [program for program in ("prometheus", "promtool") if not shutil.which(program)]
    return f"{missing[0]} is not installed" if missing else None


def lint_metrics(text: str) -> str:
    """What `promtool check metrics` objects to."""
    result = subprocess.run(
        ["promtool", "check", "metrics"], input=text, capture_output=True, text=True
    )
    return result.stdout + result.stderr or (
        f"exit {result.returncode}" if result.returncode else ""
    )


class Prometheus(Process):
    """A context manager. Entering waits until the server answers queries."""

    def __init__(self, target: str, folder: Path) -> None:
        self._address = f"{LOOPBACK}:{free_ports(1)[0]}"
        job = {
            "job_name": "model-monitor",
            "scrape_interval": "1s",
            "static_configs": [{"targets": [target]}],
        }
        config = write_yaml(folder / "prometheus.yml", {"scrape_configs": [job]})
        command = [
            "prometheus",
            f"--config.file={config}",
            f"--storage.tsdb.path={folder / 'data'}",
            f"--web.listen-address={self._address}",
        ]
        super().__init__(command, folder / "prometheus.log")

    def __enter__(self) -> Self:
        try:
            self.wait_for_log("Server is ready to receive web requests")
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def query(self, expression: str) -> list[tuple[dict[str, str], float]]:
        """The labels and value of each series in the result, once there is any."""
        __tracebackhide__ = True
        series = self.wait_until(
            lambda: self._api("query", query=expression)["result"],
            f"a result for {expression}",
            explain=lambda: str(self._api("targets")["activeTargets"]),
        )
        return [(each["metric"], float(each["value"][1])) for each in series]

    def value(self, expression: str) -> float:
        ((_, value),) = self.query(expression)
        return value

    def _api(self, endpoint: str, **parameters: str) -> Any:
        status, text = http_get(f"http://{self._address}/api/v1/{endpoint}?{urlencode(parameters)}")
        assert status == 200, text
        return json.loads(text)["data"]
