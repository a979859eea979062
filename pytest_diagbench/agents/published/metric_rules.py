"""Which metrics are abnormal, by the rules in `knowledge/metric_rules.yaml`."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from pytest_diagbench.agents.published.knowledge_base import KNOWLEDGE
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Record, Text

Sample = Mapping[str, str]


class Rule(Record):
    """The bounds at which a metric, or its ratio to the metric `per`, is abnormal."""

    metric: str
    per: str = ""
    at_least: float = math.inf
    at_most: float = -math.inf
    category: str
    meaning: Text


@dataclass(frozen=True)
class AbnormalMetric:
    """A rule that some samples met, with the worst value."""

    rule: Rule
    worst: float
    abnormal: int
    samples: int

    def __str__(self) -> str:
        name = " / ".join(filter(None, [self.rule.metric, self.rule.per]))
        count = f"abnormal in {self.abnormal} of {self.samples} samples"
        return f"{name} reached {self.worst:g} ({count}). {self.rule.meaning}"


@cache
def rules() -> tuple[Rule, ...]:
    """Return every rule."""
    return YamlFile(KNOWLEDGE / "metric_rules.yaml").parse(tuple[Rule, ...])


def captured_samples(telemetry: Mapping[str, str]) -> list[Sample]:
    """Return the rows of the telemetry's `metrics.csv`."""
    return list(csv.DictReader(telemetry.get("metrics.csv", "").splitlines()))


def anomalies(samples: Sequence[Sample]) -> Iterator[AbnormalMetric]:
    """Yield each metric that is abnormal in any sample."""
    for rule in rules():
        values = list(_values(rule, samples))
        high = [value for value in values if value >= rule.at_least]
        low = [value for value in values if value <= rule.at_most]
        if high or low:
            yield AbnormalMetric(rule, max(high) if high else min(low), len(high or low), len(values))


def _values(rule: Rule, samples: Iterable[Sample]) -> Iterator[float]:
    for sample in samples:
        # A server that is down leaves gaps, and each engine lacks some metrics.
        with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
            yield float(sample[rule.metric]) / (float(sample[rule.per]) if rule.per else 1)
