import json
import random

import pytest

from monitor.decode.columns import ABSENT
from monitor.decode.documents import JsonDecoder
from monitor.decode.verdicts import Verdict
from tests.decode.reading import records_of

AWKWARD = [
    None,
    b"",
    b" \n",
    b"not json",
    b"[1]",
    b"null",
    b'{"id": 1}{"id": 2}',
    b'{"id": 1}\n{"id": 2}',
    b'{"id":\n 3}',
    b' {"id": 4}\r\n',
    b'{"a": {"b": 1}',  # with the next ones, halves of one document
    b', "id": 5}',
    b'{"id": "}',
    b'{"}',
    b'{"a": [{}',
    b"{}]}",
    b'{"id": "\xff"}',
    b'{"id": "\\ud800", "a": NaN}',
    b'{"a": ' + b"[" * 99 + b"}",
    b'{"id": 6, "a": NaN, "b": -Infinity}',
    b'\xef\xbb\xbf{"id": 7}',
    b"{}",
]


def alone(value):
    if value is None:
        return Verdict.TOMBSTONE, ABSENT
    try:
        document = json.loads(value.decode("utf-8-sig"))
        str(document.get("id")).encode()
    except (ValueError, AttributeError, RecursionError):
        return Verdict.MALFORMED, ABSENT
    return Verdict.USABLE, document.get("id", ABSENT)


def assert_each_as_if_alone(values):
    documents = JsonDecoder(["id"]).decode(records_of(values))
    decoded = zip(documents.verdicts.tolist(), documents.columns["id"].values, strict=True)
    assert list(decoded) == list(map(alone, values))


@pytest.mark.parametrize("first", AWKWARD, ids=range(len(AWKWARD)))
def test_no_value_shifts_its_neighbours(first):
    for second in AWKWARD:
        # The two-document value can make up for a document that two others share.
        for last in (b'{"id": "z"}', b'{"id": 8}{"id": 9}'):
            assert_each_as_if_alone([b'{"id": "a"}', first, second, last])


def test_randomly_damaged_values():
    rng = random.Random(1)
    for _ in range(300):
        values = [bytearray(b'{"id": "%d", "a": {"b": [1]}}' % n) for n in range(8)]
        for value in rng.sample(values, 2):
            value[rng.randrange(len(value))] = rng.choice(b'{}[]",:\n\\ ')
        assert_each_as_if_alone(list(map(bytes, values)))


def test_field_names_need_not_be_identifiers():
    names = ["class", "a b", "__init__", "é", "field_1", "it's"]
    documents = JsonDecoder(names).decode(records_of([{name: name for name in names}]))
    assert [documents.columns[name].values for name in names] == [[name] for name in names]
