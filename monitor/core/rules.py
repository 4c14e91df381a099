"""The settings that counting depends on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from monitor.core.detector import Sensitivity

LIVE, SETTLED = "live", "settled"


@dataclass(frozen=True, slots=True)
class Rules:
    windows_ms: Mapping[str, int]
    wait_ms: int
    grace_ms: int
    negative_if_absent: tuple[bool, bool] = (False, False)  # by stream, as the next
    expect_every_ms: tuple[int | None, int | None] = (None, None)
    segments: tuple[str, ...] = ()
    max_segment_values: int = 0
    sensitivity: Sensitivity = field(default_factory=Sensitivity)

    @property
    def lifetime_ms(self) -> int:
        """From a case's first event to its closing."""
        return self.wait_ms + self.grace_ms

    @property
    def history_ms(self) -> int:
        """How far back the events reach that the windows depend on."""
        longest_ms = max(self.windows_ms.values())
        return longest_ms + longest_ms // 60 + 60 + self.lifetime_ms + self.wait_ms

    @property
    def views(self) -> tuple[str, ...]:
        return ((LIVE,), (LIVE, SETTLED), (SETTLED,))[sum(self.negative_if_absent)]
