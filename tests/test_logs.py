import json
import subprocess
import sys

import pytest

HOSTILE = 'a\n2030-01-01 ERROR forged \x1b[2J "quoted" %s \u2028 \udc80 é'
PROGRAM = f"""
import logging, sys, threading, warnings
from monitor.logs import start_logging

def fail():
    raise ValueError({HOSTILE!r})

class Unraisable:
    __del__ = lambda self: fail()

start_logging()
start_logging(sys.argv[1])
logging.getLogger("monitor.any").warning("Model %s", {HOSTILE!r})
warnings.warn("careful")
thread = threading.Thread(target=fail, name="helper")
thread.start()
thread.join()
Unraisable()
fail()
"""


def lines_logged(log_format):
    result = subprocess.run([sys.executable, "-c", PROGRAM, log_format], capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"")
    return result.stderr.decode().splitlines()


def test_text_is_one_printable_line_for_each_record():
    lines = lines_logged("text")

    assert [line.split()[2] for line in lines] == ["WARNING"] * 2 + ["CRITICAL"] * 3
    assert all(line.isprintable() for line in lines)
    assert lines[0].endswith(
        r'Model a\n2030-01-01 ERROR forged \x1b[2J "quoted" %s \u2028 \udc80 é'
    )
    assert all("Traceback" in line for line in lines[2:])


def test_json_is_one_object_for_each_record():
    message, warning, *uncaught = map(json.loads, lines_logged("json"))

    assert message.pop("time").endswith("+00:00")
    assert message == {"level": "warning", "logger": "monitor.any", "message": f"Model {HOSTILE}"}
    assert "careful" in warning["message"]
    assert [one["message"].split()[-1] for one in uncaught] == ["helper", *["MainThread"] * 2]
    assert all(one["exception"].endswith(f"ValueError: {HOSTILE}") for one in uncaught)


@pytest.mark.parametrize(("log_format", "start"), [("text", "error: full"), ("json", '{"time"')])
def test_a_failure_is_reported_in_the_format_of_the_log(log_format, start):
    program = (
        "from monitor import logs;"
        f"logs.start_logging({log_format!r}); logs.report_failure(OSError('full'))"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert line.startswith(start)
    assert "full" in line
