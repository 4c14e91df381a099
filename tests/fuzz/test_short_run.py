import subprocess
import sys

from tests.fuzz.fetches import CODECS
from tests.support.paths import CHECKOUT


def test_damage_causes_no_crash_hang_or_read_out_of_bounds():
    command = [sys.executable, "-m", "tests.fuzz", "--cases", "4000"]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    for reached in (*CODECS, "usable", "malformed", "too_deep", "label_too_long", "invalid_time"):
        assert f" {reached}\n" in result.stdout
