"""Chooses how to run Kafka on this machine."""

import functools
import os
from pathlib import Path

from tests.support import container_cluster, local_cluster
from tests.support.container_cluster import ContainerCluster
from tests.support.local_cluster import LocalCluster

KIND_VARIABLE = "TEST_KAFKA"
# In order of preference.
REAL_KINDS = {"docker": container_cluster.why_unavailable, "java": local_cluster.why_unavailable}
EMBEDDED = "embedded"

Cluster = ContainerCluster | LocalCluster


@functools.cache
def choose_kind() -> tuple[str, str]:
    """The kind of broker, and for the embedded one the reason why it is not real Kafka."""
    forced = os.environ.get(KIND_VARIABLE)
    if forced == EMBEDDED:
        return EMBEDDED, f"{KIND_VARIABLE}={EMBEDDED}"
    if forced:
        if forced not in REAL_KINDS:
            raise ValueError(f"{KIND_VARIABLE} must be one of {', '.join([*REAL_KINDS, EMBEDDED])}")
        if reason := REAL_KINDS[forced]():
            raise ValueError(f"{KIND_VARIABLE}={forced}, but {reason}")
        return forced, ""
    reasons = []
    for kind, why_unavailable in REAL_KINDS.items():
        if not (reason := why_unavailable()):
            return kind, ""
        reasons.append(reason)
    return EMBEDDED, " and ".join(reasons)


def real_cluster(folder: Path) -> Cluster:
    kind, reason = choose_kind()
    if kind == EMBEDDED:
        raise RuntimeError(f"Real Kafka is needed, but {reason}")
    return ContainerCluster() if kind == "docker" else LocalCluster(folder)
