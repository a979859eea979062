"""`dbaiops`: a snapshot, retrieval from the knowledge base, a report and a script, with no loop.

It follows the DBAIOps method. `docs/reference/published-methods.md` lists the departures.
"""

from collections.abc import Iterator, Mapping, Sequence

from pytest_diagbench.agents.published.conclusion import closing_forms, conclude
from pytest_diagbench.agents.published.inspection import Inspector
from pytest_diagbench.agents.published.knowledge_base import match
from pytest_diagbench.agents.published.metric_rules import AbnormalMetric, anomalies, captured_samples
from pytest_diagbench.agents.published.probes import probes
from pytest_diagbench.agents.published.stages import StageRunner, quoted
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.events import RetrievalEvent
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.prompts import render

MATCHES = 6
# The share of the episode's time that collecting leaves to the model.
_KEEP = 0.6


def dbaiops(model: Model) -> Agent:
    """Return an agent that follows the DBAIOps method with `model`."""

    def agent(brief: Brief, tools: Tools) -> Submission:
        def may_look() -> bool:
            in_time = tools.seconds_left > _KEEP * brief.limits.seconds
            return brief.task != "rca" and tools.steps_left > 0 and in_time

        inspector = Inspector(brief, tools)
        evidence, samples = dict(brief.telemetry), captured_samples(brief.telemetry)
        parts = inspector.snapshot()
        while may_look() and (part := next(parts, None)):
            evidence[part[0]] = part[1]
        if may_look():
            samples.append(inspector.metrics())

        abnormal = list(anomalies(samples))
        entries = match(brief.engine, *_queries(brief, evidence, abnormal), limit=MATCHES)
        tools.transcript.add(RetrievalEvent([entry.title for entry in entries]))
        for entry in entries:
            if may_look():
                evidence[f"live evidence for: {entry.title}"] = inspector.query(entry.sql[brief.engine]).text

        opening = render(
            __package__,
            "dbaiops_opening.md",
            brief=brief,
            evidence=quoted(evidence, brief.limits.telemetry),
            abnormal=abnormal,
            entries=entries,
        )
        stages = StageRunner(
            model, brief, tools, render(__package__, "dbaiops.md"), opening, closing_forms(brief)
        )
        stages.begin()
        return conclude(stages)

    return agent


def _queries(brief: Brief, evidence: Mapping[str, str], abnormal: Sequence[AbnormalMetric]) -> Iterator[str]:
    """Yield the telling text to search for. Whole files would match every entry by their column names."""
    yield brief.ticket
    yield from (anomaly.rule.meaning for anomaly in abnormal)
    for clue in probes(brief.engine).clues:
        yield " ".join(
            {" ".join(found.groups()) for text in evidence.values() for found in clue.finditer(text)}
        )
