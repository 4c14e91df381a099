import socket
import time
from types import SimpleNamespace

from monitor import daemon as daemon_module
from monitor.config.settings import Address, Settings
from monitor.daemon import STUCK_AFTER_SECONDS, Daemon
from tests.end_to_end.events import Topics
from tests.store.sample import MODEL
from tests.support.daemon import Daemon as DaemonProcess
from tests.support.daemon import write_config
from tests.support.network import http_get


def test_a_loop_that_does_not_turn_is_unhealthy(tmp_path, monkeypatch):
    monkeypatch.setattr(daemon_module.signal, "signal", lambda *_: None)  # pytest keeps its own
    settings = Settings({MODEL.name: MODEL}, listen=Address(port=0), state_dir=tmp_path)
    with Daemon(lambda: settings, settings).started() as url:
        assert http_get(f"{url}/-/healthy").status == 200
        later = SimpleNamespace(monotonic=lambda: time.monotonic() + STUCK_AFTER_SECONDS)
        monkeypatch.setattr(daemon_module, "time", later)
        assert http_get(f"{url}/-/healthy").status == 503


def test_systemd_hears_of_the_start_the_loop_and_the_stop(kafka, tmp_path, monkeypatch):
    config = write_config(tmp_path, kafka, {"m": Topics(kafka).model()})
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        monkeypatch.chdir(tmp_path)  # a socket's path must be short
        systemd.bind("notify")
        systemd.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        monkeypatch.setenv("WATCHDOG_USEC", "600000000")
        with DaemonProcess(["run", config], tmp_path) as process:
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
            assert process.stop() == 0
        assert systemd.recv(99) == b"STOPPING=1"
