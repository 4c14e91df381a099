import os
import socket
import sys
import tempfile
import time
import uuid

import pytest

from monitor.systemd import Notifier


@pytest.fixture
def manager():
    """A socket in systemd's place. Its folder's name is short, as a socket's path must be."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver,
    ):
        receiver.bind(f"{folder}/notify")
        yield receiver


def received(receiver):
    messages = []
    while True:
        try:
            messages.append(receiver.recv(4096, socket.MSG_DONTWAIT).decode())
        except BlockingIOError:
            return messages


def test_the_life_of_a_service(manager):
    notifier = Notifier({"NOTIFY_SOCKET": manager.getsockname()})
    before_us = time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1000

    notifier.ready()
    notifier.alive()
    notifier.reloading()
    notifier.stopping()

    ready, reloading, stopping = received(manager)
    assert (ready, stopping) == ("READY=1", "STOPPING=1")
    stamp_us = int(reloading.removeprefix("RELOADING=1\nMONOTONIC_USEC="))
    assert before_us <= stamp_us <= time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has abstract sockets")
def test_an_abstract_socket():
    name = uuid.uuid4().hex
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver:
        receiver.bind(f"\0{name}")
        Notifier({"NOTIFY_SOCKET": f"@{name}"}).ready()
        assert received(receiver) == ["READY=1"]


@pytest.mark.parametrize(
    ("variables", "pinged_at"),
    [
        ({"WATCHDOG_USEC": "20000000"}, [0, 5, 10]),
        ({"WATCHDOG_USEC": "20000000", "WATCHDOG_PID": str(os.getpid())}, [0, 5, 10]),
        ({"WATCHDOG_USEC": "20000000", "WATCHDOG_PID": str(os.getpid() + 1)}, []),
        ({"WATCHDOG_USEC": "soon"}, []),
        ({}, []),
    ],
)
def test_the_watchdog_is_fed_four_times_in_its_deadline(manager, variables, pinged_at):
    now = 0
    notifier = Notifier({"NOTIFY_SOCKET": manager.getsockname(), **variables}, lambda: now)
    pings = []
    for now in range(12):
        notifier.alive()
        pings += [(now, message) for message in received(manager)]
    assert pings == [(at, "WATCHDOG=1") for at in pinged_at]


def test_without_systemd_nothing_is_said(caplog):
    notifier = Notifier({"WATCHDOG_USEC": "1"})
    for call in (notifier.ready, notifier.reloading, notifier.alive, notifier.stopping):
        call()
    assert not caplog.records


def test_a_manager_that_does_not_read_costs_one_warning(manager, caplog):
    notifier = Notifier({"NOTIFY_SOCKET": manager.getsockname()})
    for _ in range(5000):
        notifier.ready()
    (warning,) = caplog.messages
    assert "Cannot notify systemd" in warning
