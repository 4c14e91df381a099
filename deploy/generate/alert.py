"""What an alert is, apart from the system that evaluates it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from deploy.generate.promql import Labels

GROUP = "model-monitor"
EVALUATE_EVERY_S = 30
RUNBOOK = "docs/runbook.md"

# Go templates that both systems can run. VALUE is the number, and LABELS are its series' labels.
PERCENT = "{{ humanizePercentage VALUE }}"
COUNT = '{{ printf "%.0f" VALUE }}'
BYTES = "{{ humanize1024 VALUE }}B"
DURATION = "{{ humanizeDuration VALUE }}"
TIME = "{{ humanizeTimestamp VALUE }}"


@dataclass(frozen=True, slots=True)
class Number:
    """A number in an alert's text. Its query gives one series for each alert that fires."""

    template: str
    query: str | None = None  # None is the value of the alert's own condition

    def render(self, value: str, labels: str) -> str:
        return self.template.replace("VALUE", value).replace("LABELS", labels)


@dataclass(frozen=True, slots=True)
class Alert:
    """`summary` and `description` name labels and numbers in braces, as `str.format` does."""

    name: str
    severity: Literal["critical", "warning"]
    labels: Labels
    condition: str  # one series, with `labels`, for each alert that should fire
    watches: str  # has a series wherever the condition could come true
    pending_minutes: int
    summary: str
    description: str
    numbers: Mapping[str, Number] = field(default_factory=dict)
    # Outlasts a restart or a short lag, so that they do not end one page and begin another.
    linger_minutes: int = 0
    fires_without_data: bool = False

    def annotations(
        self, render: Callable[[str, Number], str], runbook_url: str | None
    ) -> dict[str, str]:
        parts = {label: f"{{{{ $labels.{label} }}}}" for label in self.labels}
        parts |= {name: render(name, number) for name, number in self.numbers.items()}
        entry = f"{runbook_url or RUNBOOK}#{self.name.lower()}"
        return {
            "summary": self.summary.format_map(parts),
            "description": self.description.format_map(parts),
            # Receivers make a link of `runbook_url`, which a path cannot be.
            "runbook_url" if runbook_url else "runbook": entry,
        }
