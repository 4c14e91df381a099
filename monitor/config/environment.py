"""`${NAME}` and `${file:PATH}` in values.

They are expanded after parsing and only once, so they cannot add YAML. No message shows what they
hold.
"""

import os
import re
from functools import partial
from pathlib import Path

MAX_FILE_BYTES = 64 << 10

_REFERENCE = re.compile(
    r"(?P<escape>\$\$\{)|\$\{(?:(?:(?P<name>[A-Za-z_][A-Za-z0-9_]*)|file:(?P<file>[^${}\0]+))\})?"
)


class Unavailable(Exception):
    """This machine does not have the variable or the file."""


def expand_references(text: str, folder: Path) -> str:
    """Raises Unavailable, or ValueError for a reference that is malformed or is not to text."""
    return _REFERENCE.sub(partial(_replacement, folder), text)


def _replacement(folder: Path, reference: re.Match[str]) -> str:
    if reference["escape"]:
        return "${"
    if reference["name"]:
        return _variable(reference["name"])
    if reference["file"]:
        return _contents(folder / os.path.expanduser(reference["file"]))
    raise ValueError(
        "`${` does not start a variable here. Write ${NAME}, which takes no default, "
        "${file:PATH}, or $${ for a literal ${"
    )


def _variable(name: str) -> str:
    if name not in os.environ:
        raise Unavailable(f"the environment variable {name} is not set. Export it")
    return _as_text(os.fsencode(os.environ[name]), f"the environment variable {name}")


def _contents(path: Path) -> str:
    try:
        with path.open("rb") as file:
            contents = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unavailable(
            f"cannot read {path} ({error.strerror}). Give the path of a readable file"
        ) from None
    if len(contents) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over {MAX_FILE_BYTES >> 10} KiB. Give a file with one value")
    if not contents.strip():
        raise ValueError(f"{path} is empty. Write the value into it")
    return _as_text(contents.rstrip(b"\r\n"), str(path))


def _as_text(value: bytes, source: str) -> str:
    try:
        return value.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{source} is not UTF-8 text. Save it as UTF-8") from None
