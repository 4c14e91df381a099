"""One value of the file with its key path and line: all that an error about it has to say.

Scalars are read as the text that was typed. What they mean is up to the reader of each key,
so YAML never turns `no` into false or `017` into 15.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from monitor.config.environment import Unavailable, expand_references
from monitor.config.hints import Levels, hint_for_key, usual_spelling
from monitor.errors import InputError

T = TypeVar("T")

_YAML_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = {
    _YAML_TAG + name
    for name in ("str", "int", "float", "bool", "null", "timestamp", "value", "merge")
}
_CURLY_QUOTES = tuple("\u2018\u2019\u201c\u201d\u201e")
# Not the two joiners, which belong in emoji and in Persian and Indic words.
_INVISIBLE = re.compile("[\u00a0\u00ad\u2000-\u200b\u200e\u200f\u202a-\u202f\u2060\ufeff]")


class UnsetVariableError(InputError):
    """A value names an environment variable that is not set, or a file that is not there."""


@dataclass(frozen=True, slots=True)
class Entry:
    node: Node
    file: Path
    levels: Levels
    line: int
    path: str = ""

    def error(self, message: str, kind: type[InputError] = InputError) -> InputError:
        place = f"{self.file}:{self.line}"
        return kind(f"{place}: {self.path}: {message}" if self.path else f"{place}: {message}")

    def error_at(self, key: str, message: str) -> InputError:
        """An error about a key of this mapping: on the key's line, or on this one without it."""
        absent = self._child(key, self.node, self.line)
        return self.entries().get(key, absent).error(message)

    @property
    def folder(self) -> Path:
        """What relative paths start from."""
        return self.file.absolute().parent

    @property
    def is_null(self) -> bool:
        return self.node.tag == _YAML_TAG + "null"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, MappingNode)

    def text(self) -> str:
        if not isinstance(self.node, ScalarNode):
            found = "keys" if self.is_mapping else "a list"
            raise self.error(f"expected one value, found {found}. Give a single value")
        if self.node.tag not in _TEXT_TAGS:
            raise self.error("YAML tags are not supported. Quote a value that starts with !")
        if self.is_null:
            raise self.error("the value is missing. Give one; for the word null, quote it")
        self._refuse_pasted_characters(self.node)
        try:
            text = expand_references(self.node.value, self.folder)
        except Unavailable as error:
            raise self.error(str(error), UnsetVariableError) from None
        except ValueError as error:
            raise self.error(str(error)) from None
        if not text.strip():
            if self.node.value.strip():
                raise self.error("its environment variable is empty. Give the variable a value")
            raise self.error("the value is empty. Give one, or remove it")
        return text

    def parse(self, parser: Callable[[str], T]) -> T:
        try:
            return parser(self.text())
        except ValueError as error:
            raise self.error(str(error)) from None

    def items(self) -> list["Entry"]:
        """The items of a list. A single value is a list of one."""
        if self.is_mapping:
            raise self.error("expected a value or a list, found keys. Write a list as [a, b]")
        if not isinstance(self.node, SequenceNode):
            return [self]
        return [replace(self, node=item, line=item.start_mark.line + 1) for item in self.node.value]

    def entries(self) -> dict[str, "Entry"]:
        """The values of a mapping by key, with those that `<<` merges in. Null has none."""
        if self.is_null:
            return {}
        if isinstance(self.node, ScalarNode):
            self._refuse_pasted_characters(self.node)
        if not self.is_mapping:
            found = "a list" if isinstance(self.node, SequenceNode) else "a single value"
            raise self.error(
                f"expected keys, found {found}. Write `key: value` lines, with a space after "
                "each colon and no dash in front"
            )
        own: dict[str, Entry] = {}
        for key, value in self.node.value:
            line = key.start_mark.line + 1
            name = replace(self, line=line)._name_of(key, value)
            entry = self._child(name, value, line)
            if name in own:
                raise entry.error(f"the key is already on line {own[name].line}. Keep only one")
            own[name] = entry
        merge = own.pop("<<", None)
        if merge is not None:
            for source in (
                merge.node.value if isinstance(merge.node, SequenceNode) else [merge.node]
            ):
                if not isinstance(source, MappingNode):
                    raise merge.error("only keys can be merged. Write `<<: *anchor`")
                for name, entry in replace(self, node=source).entries().items():
                    own.setdefault(name, entry)
        return own

    def section(
        self, valid: Collection[str], refused: Mapping[str, str] | None = None
    ) -> dict[str, "Entry"]:
        """The entries of a mapping with fixed keys, less the null ones, which mean the default."""
        entries = self.entries()
        for key, entry in entries.items():
            if key not in valid:
                reason = (refused or {}).get(usual_spelling(key))
                raise entry.error(reason or f"unknown key. {hint_for_key(key, valid, self.levels)}")
        return {key: entry for key, entry in entries.items() if not entry.is_null}

    def read(self, keys: "Keys", refused: Mapping[str, str] | None = None) -> dict[str, Any]:
        """The keys that are set, each read by its reader, under the names that settings use."""
        values = {}
        for key, entry in self.section(keys, refused).items():
            attribute, reader = keys[key]
            values[attribute] = reader(entry)
        return values

    def _child(self, key: str, node: Node, line: int) -> "Entry":
        return replace(self, node=node, line=line, path=f"{self.path}.{key}" if self.path else key)

    def _name_of(self, key: Node, value: Node) -> str:
        # A malformed key is not shown: it may be a piece of a password, as in `{password: a,b}`.
        if not isinstance(key, ScalarNode) or not key.value.strip():
            raise self.error("a key must be a name. Quote a value that starts with a bracket")
        self._refuse_pasted_characters(key)
        name: str = key.value
        has_colon = value.start_mark.index != key.end_mark.index
        if getattr(self.node, "flow_style", False) and value.value == "" and not has_colon:
            raise self.error(
                "an item in the braces is not `key: value`. Put a space after each colon, "
                "and quote a value that holds a comma"
            )
        if "${" in name:
            raise self.error("variables are expanded in values, not in keys. Write the key out")
        return name

    def _refuse_pasted_characters(self, scalar: ScalarNode) -> None:
        """Chats and word processors leave characters that look like syntax, but are text."""
        if scalar.style is not None:
            return
        if scalar.value.startswith(_CURLY_QUOTES):
            raise self.error("curly quotes do not quote in YAML. Use straight quotes")
        if _INVISIBLE.search(scalar.value):
            raise self.error(
                "this line holds a no-break space or another invisible character. "
                "Type it again, or quote the text if that is meant"
            )


Reader = Callable[[Entry], Any]
# For each key of one level: the attribute of the settings that it fills, and how it is read.
Keys = Mapping[str, tuple[str, Reader]]
