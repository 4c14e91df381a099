"""A real Alertmanager with the shipped routes, and a webhook that stands for its receivers."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, Self

from tests.support import shipped
from tests.support.daemon import write_yaml
from tests.support.network import LOOPBACK, free_ports, http_get
from tests.support.process import Process

PROGRAM = "alertmanager" if shutil.which("alertmanager") else "prometheus-alertmanager"  # Debian's


class Alertmanager(Process):
    """A context manager. `notifications` gathers what the webhook is sent."""

    def __init__(self, folder: Path) -> None:
        self.address = f"{LOOPBACK}:{free_ports(1)[0]}"
        self.notifications: list[dict[str, Any]] = []
        self._webhook = _webhook(self.notifications)
        config = shipped.load_yaml("prometheus/alertmanager.yml")
        config["route"] |= {"group_wait": "0s", "group_interval": "1s"}
        for receiver in config["receivers"]:
            receiver["webhook_configs"] = [
                {"url": f"http://{LOOPBACK}:{self._webhook.server_port}"}
            ]
        command = [
            PROGRAM,
            f"--config.file={write_yaml(folder / 'alertmanager.yml', config)}",
            f"--storage.path={folder / 'data'}",
            f"--web.listen-address={self.address}",
            "--cluster.listen-address=",
        ]
        super().__init__(command, folder / "alertmanager.log")

    def __enter__(self) -> Self:
        threading.Thread(target=self._webhook.serve_forever, daemon=True).start()
        try:
            self.wait_for_log("Listening on")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._webhook.shutdown()
        self._webhook.server_close()

    def alerts(self) -> list[dict[str, Any]]:
        status, text = http_get(f"http://{self.address}/api/v2/alerts")
        assert status == 200, text
        return json.loads(text)


def _webhook(received: list[dict[str, Any]]) -> HTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    return HTTPServer((LOOPBACK, 0), Handler)
