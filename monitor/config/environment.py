"""`${NAME}` in values. It is expanded after parsing and only once, so it cannot add YAML."""

import os
import re

_REFERENCE = re.compile(r"(?P<escape>\$\$\{)|\$\{(?:(?P<name>[A-Za-z_][A-Za-z0-9_]*)\})?")


def expand_variables(text: str) -> str:
    """Raises KeyError with the name of an unset variable, and ValueError for a malformed one."""
    return _REFERENCE.sub(_replacement, text)


def _replacement(reference: re.Match[str]) -> str:
    if reference["escape"]:
        return "${"
    if reference["name"] is None:
        raise ValueError(
            "`${` does not start a variable here. Write ${NAME}, which takes no default, "
            "or $${ for a literal ${"
        )
    return os.environ[reference["name"]]
