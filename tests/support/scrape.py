"""Metrics in Prometheus's text format, parsed."""

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample


class Scrape:
    """Labels given to its methods select series; other labels may have any value."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.samples = [
            sample for family in text_string_to_metric_families(text) for sample in family.samples
        ]

    def select(self, name: str, **labels: str) -> list[Sample]:
        return [s for s in self.samples if s.name == name and labels.items() <= s.labels.items()]

    def value(self, name: str, **labels: str) -> float | None:
        """The value of the one series selected, or None if there is none."""
        samples = self.select(name, **labels)
        assert len(samples) <= 1, f"More than one series matches: {samples}"
        return samples[0].value if samples else None

    def total(self, name: str, **labels: str) -> float:
        return sum(sample.value for sample in self.select(name, **labels))

    def counts(self, **labels: str) -> dict[str, float]:
        """Those of TP, FP, FN and TN that are exported."""
        prefix = "model_segment" if "segment" in labels else "model"
        values = {
            "tp": self.value(f"{prefix}_true_positives", **labels),
            "fp": self.value(f"{prefix}_false_positives", **labels),
            "fn": self.value(f"{prefix}_false_negatives", **labels),
            "tn": self.value(f"{prefix}_true_negatives", **labels),
        }
        return {cell: value for cell, value in values.items() if value is not None}
