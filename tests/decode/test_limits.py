import pytest

from monitor.config.text import MAX_LABEL_LENGTH
from monitor.decode.limits import MAX_DEPTH, MAX_RECORD_BYTES
from tests.decode.reading import meanings, model_with, read

GOOD = {"id": "good", "prediction": 1}


def with_extra(extra):
    return b'{"id": "a", "prediction": 1, "extra": %s}' % extra


def of_size(size):
    return with_extra(b'"%s"' % (b"x" * (size - len(with_extra(b'""')))))


def lists(depth):
    return b"[" * depth + b"]" * depth


def objects(depth):
    return b'{"a":' * depth + b"1" + b"}" * depth


CASES = {
    "largest": (of_size(MAX_RECORD_BYTES), True),
    "too large": (of_size(MAX_RECORD_BYTES + 1), "too_large"),
    "deepest lists": (with_extra(lists(MAX_DEPTH - 1)), True),
    "deepest objects": (with_extra(objects(MAX_DEPTH - 1)), True),
    "lists too deep": (with_extra(lists(MAX_DEPTH)), "too_deep"),
    "objects too deep": (with_extra(objects(MAX_DEPTH)), "too_deep"),
    "never closed": (with_extra(b"[" * 1_000_000), "too_deep"),
    "wide": (with_extra(b"[%s]" % b",".join([objects(2)] * 500)), True),
    "brackets in text": (with_extra(rb'"\"%s"' % (b"[" * 500)), True),
    "after a backslash": (with_extra(rb'["\\", %s]' % lists(MAX_DEPTH)), "too_deep"),
    "closed in text": (with_extra(b'["]",' * 500 + b"1" + b"]" * 500), "too_deep"),
    "long id": ({"id": "x" * 1_000_000, "prediction": 1}, True),
}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_costs_only_the_record_beyond_it(name):
    value, expected = CASES[name]
    (reading,) = read([GOOD, value, None, GOOD])
    assert meanings(reading) == [True, expected, "tombstone", True]


def test_a_long_label_is_never_a_negative():
    labels = ["x" * MAX_LABEL_LENGTH, "x" * (MAX_LABEL_LENGTH + 1)]
    values = [{"id": 1, "prediction": label} for label in labels]
    (reading,) = read(values, model_with(positive=("spam",)))
    assert meanings(reading) == [False, "label_too_long"]
