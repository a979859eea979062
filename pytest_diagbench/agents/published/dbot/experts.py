"""The experts, from `knowledge/experts.yaml`, and the stage that assigns them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from pydantic import Field

from pytest_diagbench.agents.published.knowledge_base import KNOWLEDGE, match
from pytest_diagbench.agents.published.metric_rules import AbnormalMetric
from pytest_diagbench.agents.published.stages import Form, Stage, StageRunner
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Record, Text

MOST_EXPERTS = 3
_GENERALIST = "workload"


class Expert(Record):
    """An expert's field, with its categories of knowledge and its special instruments."""

    field: Text
    categories: tuple[str, ...]
    instruments: tuple[str, ...]


class ExpertChoice(Form):
    """Choose the experts who will investigate."""

    tool = "assign"
    reason: str = ""
    experts: list[str] = Field(description="One to three names, the most promising first.")

    def known(self) -> list[str]:
        """Return the first few chosen names that are those of experts."""
        names = dict.fromkeys(name.strip().lower() for name in self.experts)
        return [name for name in names if name in experts()][:MOST_EXPERTS]


@cache
def experts() -> Mapping[str, Expert]:
    """Return the experts by name."""
    return YamlFile(KNOWLEDGE / "experts.yaml").parse(dict[str, Expert])


def assign(stages: StageRunner, abnormal: Sequence[AbnormalMetric], keep: float) -> list[str]:
    """Return the experts that the model chooses, or else the one that fits the ticket and metrics best."""

    def objection(answer: ExpertChoice) -> str:
        return "" if answer.known() else f"choose among {', '.join(experts())}"

    answer = stages.run(Stage("assign", ExpertChoice, keep=keep, objection=objection)).answer
    if answer and answer.known():
        return answer.known()
    queries = [stages.brief.ticket, *(anomaly.rule.meaning for anomaly in abnormal)]
    fits = Counter(
        name
        for entry in match(stages.brief.engine, *queries, limit=3)
        for name, expert in experts().items()
        if entry.category in expert.categories
    )
    return [max(fits, key=fits.__getitem__, default=_GENERALIST)]
