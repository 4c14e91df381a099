"""Kafka's four compression codecs, with a limit on what one batch may grow to."""

import zlib
from collections.abc import Callable

import lz4.frame
import zstandard
from kafka.codec import snappy_decode

MAX_BATCH_BYTES = 128 << 20
_GZIP_FRAMING = 31
_ZSTD_PIECE = 1 << 20


class DamagedBatch(Exception):
    pass


def _gzip(data: memoryview) -> bytes:
    return zlib.decompressobj(_GZIP_FRAMING).decompress(data, MAX_BATCH_BYTES + 1)


def _snappy(data: memoryview) -> bytes:
    return bytes(snappy_decode(bytes(data)))  # the library knows Java's framing too


def _lz4(data: memoryview) -> bytes:
    body: bytes = lz4.frame.decompress(data)  # grows 255 times at the most
    return body


def _zstd(data: memoryview) -> bytes:
    reader = _zstd_context.stream_reader(data, read_across_frames=True)
    pieces: list[bytes] = []
    while len(pieces) * _ZSTD_PIECE <= MAX_BATCH_BYTES and (piece := reader.read(_ZSTD_PIECE)):
        pieces.append(piece)
    return b"".join(pieces)


_zstd_context = zstandard.ZstdDecompressor()
_CODECS: dict[int, Callable[[memoryview], bytes]] = {
    0: bytes,
    1: _gzip,
    2: _snappy,
    3: _lz4,
    4: _zstd,
}


def decompress(codec: int, data: memoryview) -> bytes:
    try:
        body = _CODECS[codec](data)
    except Exception as error:  # each library has its own, and a bad length is a MemoryError
        raise DamagedBatch from error
    if len(body) > MAX_BATCH_BYTES:
        raise DamagedBatch
    return body
