"""Tests that need what this machine lacks are skipped with the reason. With CI=true they fail."""

import os
import shutil

import pytest


def require(what: str, why_unavailable: str | None) -> None:
    if why_unavailable:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {what}, but {why_unavailable}")


def require_programs(*programs: str) -> None:
    for program in programs:
        require(program, None if shutil.which(program) else "it is not installed")
