"""A file as a tree of YAML nodes, which know their lines and keep every scalar as it was typed.

No message quotes the file, as PyYAML's own do: the line at fault may hold a password.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from monitor.errors import InputError

_QUOTE_IT = "Put the value in single quotes"
_RECURSIVE_ALIAS = "found a recursive alias"

# By a pattern in PyYAML's description of the error. The first match wins.
_EXPLANATIONS = {
    "character '\\\\t'": "YAML does not allow a tab here. Use spaces",
    "expected a single document": "a second YAML document starts here. Keep one, without `---`",
    _RECURSIVE_ALIAS: "this alias is inside the anchor that it refers to. Move it outside",
    "undefined alias": (
        "this alias has no anchor. Define the anchor above it, or quote a value that starts with *"
    ),
    "duplicate anchor": "an anchor of this name exists already. Rename one of them",
    "cannot start any token|scanning an? (alias|anchor|tag|directive|block scalar)|tag handle": (
        f"a value starts with a character that is special in YAML. {_QUOTE_IT}"
    ),
    "escape": f"a backslash in double quotes starts an escape. {_QUOTE_IT}",
    "quoted scalar": "a quote that opens here is never closed. Close it",
    "parsing a flow": (
        "the brackets that open here are not valid YAML. Close them, put commas between the "
        "items, and quote values that hold punctuation"
    ),
    "mapping values are not allowed": (
        "YAML did not expect a colon here. Check the indentation and the `key: value` on the line "
        "above, and quote a value that holds a colon"
    ),
    "could not find expected ':'": "this line is not `key: value`. Put `: ` after the key",
}
_OTHERWISE = (
    "this is not valid YAML. Line up the keys of one level, and quote a value that holds "
    "brackets or quotes"
)
# PyYAML notices these some lines after the mistake, which is where the construct began.
_NOTICED_LATE = re.compile("quoted scalar|parsing a flow (mapping|sequence)|simple key")


class _Loader(yaml.SafeLoader):
    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if isinstance(event, yaml.AliasEvent):
            target = self.anchors.get(str(event.anchor))
            if target is not None and target.end_mark is None:  # still being composed
                mark: Any = event.start_mark
                raise yaml.MarkedYAMLError(problem=_RECURSIVE_ALIAS, problem_mark=mark)
        return super().compose_node(parent, index)


def read_document(path: Path) -> yaml.Node:
    text = _read_text(path)
    try:
        root: yaml.Node | None = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line, explanation = _explain(error, text)
        raise InputError(f"{path}:{line}: {explanation}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(
            f"{path}:{line}: this line holds a control character. "
            "Remove it, and save the file as UTF-8"
        ) from None
    except (ValueError, OverflowError):  # PyYAML passes any \U escape to chr()
        raise InputError(f"{path}: a \\U escape is not a character. {_QUOTE_IT}") from None
    except RecursionError:
        raise InputError(f"{path}: the YAML is nested too deeply. Check its brackets") from None
    if root is None or root.value == "":
        raise InputError(f"{path}: the file is empty. Add `kafka` and `models`")
    return root


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(
            f"{path}: cannot read the configuration ({error.strerror}). "
            "Give the path of a readable YAML file"
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: the file is not UTF-8 text. Save it as UTF-8") from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    """The line of a syntax error, and its cause and fix."""
    mark = error.problem_mark
    assert mark is not None
    if text[: mark.index + 1].endswith("${"):
        return mark.line + 1, (
            'YAML cannot read a bare ${NAME} inside { } or [ ]. Quote it, as in {topic: "${NAME}"}'
        )
    if error.context_mark and _NOTICED_LATE.search(error.context or ""):
        mark = error.context_mark
    if "\u00a0" in text[mark.index - mark.column :].partition("\n")[0]:
        return mark.line + 1, "this line holds a no-break space. Replace it with a plain space"
    description = f"{error.context} {error.problem}"
    explanations = (why for sign, why in _EXPLANATIONS.items() if re.search(sign, description))
    return mark.line + 1, next(explanations, _OTHERWISE)
