"""Kafka's four compression codecs, with a limit on what one batch may grow to."""

import zlib
from collections.abc import Callable, Iterator

import lz4.frame
import zstandard
from cramjam import snappy

MAX_BATCH_BYTES = 128 << 20
_GZIP_FRAMING = 31
_JAVA_SNAPPY, _JAVA_SNAPPY_HEADER_BYTES = b"\x82SNAPPY\0", 16
_SNAPPY_MAX_GROWTH, _LZ4_MAX_GROWTH = 22, 256  # the most that their formats can express
_ZSTD_PIECE = 1 << 20


class DamagedBatch(Exception):
    pass


def _gzip(data: memoryview) -> bytes:
    return zlib.decompressobj(_GZIP_FRAMING).decompress(data, MAX_BATCH_BYTES + 1)


def _snappy(data: memoryview) -> bytes:
    blocks = list(_snappy_blocks(data))
    # Each block says how long it will be, and that much is allocated before it is read.
    claimed = sum(map(snappy.decompress_raw_len, blocks))
    if claimed > min(MAX_BATCH_BYTES, _SNAPPY_MAX_GROWTH * len(data)):
        raise DamagedBatch
    return b"".join([bytes(snappy.decompress_raw(block)) for block in blocks])


def _snappy_blocks(data: memoryview) -> Iterator[memoryview]:
    """Java writes a header, then each block after its length. Others write one bare block."""
    if data[: len(_JAVA_SNAPPY)] != _JAVA_SNAPPY:
        yield data
        return
    at = _JAVA_SNAPPY_HEADER_BYTES
    while at < len(data):
        start = at + 4
        at = start + int.from_bytes(data[at:start])
        if not start < at <= len(data):
            raise DamagedBatch
        yield data[start:at]


def _lz4(data: memoryview) -> bytes:
    # Not `lz4.frame.decompress`, which has no limit and allocates the size that a frame claims.
    room = min(MAX_BATCH_BYTES + 1, _LZ4_MAX_GROWTH * len(data))
    context = lz4.frame.create_decompression_context()
    body, _, is_whole = lz4.frame.decompress_chunk(context, data, room)
    if not is_whole:
        raise DamagedBatch
    return bytes(body)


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
    except Exception as error:  # each library has its own
        raise DamagedBatch from error
    if len(body) > MAX_BATCH_BYTES:
        raise DamagedBatch
    return body
