import random

import numpy as np
import pytest
import xxhash

from monitor.decode.hashing import hash_spans
from tests.decode.reading import meanings, model_with, read


def keys(*ids):
    (reading,) = read([{"id": one, "prediction": 1} for one in ids])
    assert meanings(reading) == [True] * len(ids)
    return reading.keys.tolist()


def test_the_hash_is_xxh64():
    rng = random.Random(1)
    data = rng.randbytes(300)
    spans = [(n % 7, n % 7 + n, rng.getrandbits(63)) for n in range(200)]
    hashes = hash_spans(np.frombuffer(data, np.uint8), *np.array(spans).T.copy())
    expected = [xxhash.xxh64_intdigest(data[start:stop], seed) for start, stop, seed in spans]
    assert hashes.view(np.uint64).tolist() == expected


@pytest.mark.parametrize(
    "same",
    [
        (17, 17.0, "17", " 17", "17 ", "\t17\r\n"),
        (-3, "-3", -3.0),
        (10**30 + 1, str(10**30 + 1)),
        (1.5, "1.5"),
        ('"é\\', ' "é\\ '),
        ("a\\n", " a\\n"),
    ],
)
def test_spellings_of_one_id(same):
    assert len(set(keys(*same))) == 1
    assert keys(same[0]) == keys(*same)[:1]


def test_different_ids():
    ids = (17, "017", "1 7", "a", "A", 2**64, 2**64 + 1, 2**53 + 1, 2**53, "true", "null")
    assert len(set(keys(*ids))) == len(ids)


def test_ids_that_cannot_be_used():
    ids = [None, "", " ", True, [1], {"a": 1}, 1e20, float("nan")]
    (reading,) = read([{"prediction": 1}, *({"id": one, "prediction": 1} for one in ids)])
    assert meanings(reading) == ["missing_id"] * 4 + ["invalid_id"] * 5


def test_an_id_of_several_fields():
    parts = [("ab", "c"), ("a", "bc"), ("c", "ab"), (" ab", "c"), ("ab", None)]
    values = [{"x": x, "y": y, "prediction": 1} for x, y in parts]
    (reading,) = read(values, model_with({"id": ("x", "y")}))
    assert meanings(reading) == [True] * 4 + ["missing_id"]
    assert len(set(reading.keys[:3].tolist())) == 3
    assert reading.keys[0] == reading.keys[3]
