"""Record batches written by kafka-python, to be damaged."""

import struct

import crc32c
from kafka.record.default_records import DefaultRecordBatchBuilder


def batch(offset, values, codec=0, timestamp_ms=1000):
    builder = DefaultRecordBatchBuilder(2, codec, False, -1, -1, -1, 1 << 30)
    for number, value in enumerate(values):
        builder.append(number, timestamp_ms + number, None, value, [])
    built = builder.build()
    built[:8] = struct.pack(">q", offset)
    return built


def with_right_checksum(built):
    built[8:12] = struct.pack(">i", len(built) - 12)
    built[17:21] = struct.pack(">I", crc32c.crc32c(built[21:]))
    return built
