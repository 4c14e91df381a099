"""Runs the demo until it has counted a case, which leaves the daemon's code in Numba's cache."""

import re
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

_DEADLINE_S = 600
_SERVING = re.compile(r"Serving metrics at http://(\S+)/metrics")
_COUNTED = re.compile(r"^model_cases\{.*\} [1-9]", re.MULTILINE)


def _address(demo: subprocess.Popen[str]) -> str:
    for line in demo.stderr or ():
        print(line, end="", file=sys.stderr)
        if serving := _SERVING.search(line):
            return serving[1]
    sys.exit("The demo did not start.")


def _has_counted(address: str) -> bool:
    with closing(HTTPConnection(address, timeout=_DEADLINE_S)) as connection:
        connection.request("GET", "/metrics")
        return bool(_COUNTED.search(connection.getresponse().read().decode()))


def main() -> None:
    command = [sys.executable, "-P", "-m", "monitor", "demo", "--listen", "127.0.0.1:0"]
    demo = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    try:
        address = _address(demo)
        give_up_at = time.monotonic() + _DEADLINE_S
        while not _has_counted(address):
            if time.monotonic() > give_up_at:
                sys.exit("The demo counted nothing.")
            time.sleep(1)
    finally:
        demo.terminate()
        print(demo.communicate()[1], end="", file=sys.stderr)
    sys.exit(demo.returncode)


if __name__ == "__main__":
    main()
