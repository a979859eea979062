"""The experts' instruments. Those that reach the server or page through telemetry spend steps."""

import re
from typing import Any, ClassVar, Literal

from pydantic import Field

from pytest_diagbench.agents.published.dbot.experts import Expert
from pytest_diagbench.agents.published.dbot.index_advice import advise
from pytest_diagbench.agents.published.inspection import Inspector
from pytest_diagbench.agents.published.knowledge_base import match
from pytest_diagbench.agents.published.metric_rules import Sample, anomalies, captured_samples
from pytest_diagbench.agents.published.probes import probes
from pytest_diagbench.agents.published.stages import Form
from pytest_diagbench.cases.sql import split
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.tools.rendering import capped
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.llm.tools import Observation

_MATCHES = 3
_PLAN_START = re.compile(r"^-- line (\d+).*", re.MULTILINE)
_SPENT = Observation("not run: your share of the steps is spent", is_error=True)


class Instrument(Form):
    """A tool that an expert calls while investigating. Every expert has the `common` ones."""

    needs: ClassVar[Literal["", "server", "telemetry"]] = ""
    common: ClassVar[bool] = True

    def __str__(self) -> str:
        return f"{self.tool} {self.model_dump_json(exclude_defaults=True)}"


class DetectAnomalies(Instrument):
    """List the abnormal metrics, and the knowledge of your field that fits them."""

    tool = "detect_anomalies"


class MatchKnowledge(Instrument):
    """Find the knowledge of your field that fits some symptoms. It costs no step."""

    tool = "match_knowledge"
    symptoms: str = Field(description="Error messages, waits, plan nodes and the like.")


class AdviseIndexes(Instrument):
    """Get the server's plans, and the indexes that their full scans suggest."""

    tool, common = "advise_indexes", False
    sql: str = Field(default="", description="One statement to plan on a live server. Default: the workload.")


class Query(Instrument):
    """Run SELECT, SHOW or EXPLAIN statements in a read-only transaction. Several cost one step."""

    tool, needs = "query", "server"
    sql: str
    account: Literal["admin", "app"] = "admin"


class TryWorkload(Instrument):
    """Run the workload as the application does, to see its error or what it waits for."""

    tool, needs, common = "try_workload", "server", False


class InspectHost(Instrument):
    """See the disks, the busiest processes, the configuration files and the end of the server's log."""

    tool, needs, common = "inspect_host", "server", False


class ReadTelemetryPage(Instrument):
    """Read a page of a telemetry file that was reduced."""

    tool, needs = "read_telemetry", "telemetry"
    file: str
    start_line: int = 1


class FindInTelemetry(Instrument):
    """Find the lines of the whole telemetry that hold some text. Separate alternatives with `|`."""

    tool, needs = "search_telemetry", "telemetry"
    text: str


INSTRUMENTS = (
    DetectAnomalies,
    MatchKnowledge,
    AdviseIndexes,
    Query,
    TryWorkload,
    InspectHost,
    ReadTelemetryPage,
    FindInTelemetry,
)


class InstrumentSet:
    """One episode's instruments. No instrument changes the server, so a repeated call is answered free."""

    def __init__(self, brief: Brief, tools: Tools, inspector: Inspector) -> None:
        self._brief, self._tools, self._inspector = brief, tools, inspector
        self._live = brief.task != "rca"
        self._metrics: Sample = {}
        self.seen: dict[str, Observation] = {}
        """What the calls that every expert would get the same answer to have shown, by call."""
        present = {"": True, "server": self._live, "telemetry": bool(brief.telemetry)}
        self.forms = [form for form in INSTRUMENTS if present[form.needs]]

    def forms_of(self, expert: Expert) -> list[type[Instrument]]:
        """Return the instruments that an expert may use."""
        return [form for form in self.forms if form.common or form.tool in expert.instruments]

    def use(self, call: Instrument, expert: Expert, leave: int) -> Observation:
        """Run a call, and return what it shows. `leave` is the number of steps kept for later searches."""
        may_spend = self._tools.steps_left > leave
        if isinstance(call, MatchKnowledge):
            return Observation(self._knowledge(expert, call.symptoms))
        if isinstance(call, DetectAnomalies):
            return Observation(self._anomalies(expert, may_spend))
        key = str(call)
        if key not in self.seen:
            before = self._tools.steps_left
            seen = self._observe(call, may_spend)
            if seen.is_error and self._tools.steps_left == before:
                return seen  # A refusal is no evidence.
            self.seen[key] = seen
        return self.seen[key]

    def _observe(self, call: Any, may_spend: bool) -> Observation:
        if isinstance(call, AdviseIndexes):
            return self._advice(call.sql, may_spend)
        if not may_spend:
            return _SPENT
        match call:
            case Query():
                return self._inspector.query(call.sql, call.account)
            case TryWorkload():
                return self._inspector.try_workload()
            case InspectHost():
                return self._inspector.host()
        return self._tools.call(call.tool, call.model_dump())

    def _knowledge(self, expert: Expert, *queries: str) -> str:
        engine = self._brief.engine
        entries = match(engine, *queries, limit=_MATCHES, categories=expert.categories)
        return "\n\n".join(entry.shown(engine) for entry in entries) or "No knowledge of your field matches."

    def _anomalies(self, expert: Expert, may_spend: bool) -> str:
        if self._live and may_spend and not self._metrics:
            self._metrics = self._inspector.metrics()
        samples = [*captured_samples(self._brief.telemetry), *filter(None, [self._metrics])]
        if not samples:
            return "There are no metrics to test."
        abnormal = list(anomalies(samples))
        lines = [f"- {anomaly}" for anomaly in abnormal] or ["No metric is abnormal."]
        own = [anomaly.rule.meaning for anomaly in abnormal if anomaly.rule.category in expert.categories]
        return "\n".join([*lines, "", self._knowledge(expert, *own)])

    def _advice(self, sql: str, may_spend: bool) -> Observation:
        brief = self._brief
        plans, schema = brief.telemetry.get("explain.txt", ""), brief.telemetry.get("schema.txt", "")
        if self._live and may_spend:
            result = self._inspector.plans(sql)
            if result.is_error:
                return result
            plans, schema = result.text, "\n".join(str(row[0]) for row in result.rows)
        elif self._live and (sql or not plans):
            return _SPENT
        elif sql or not plans:
            return Observation("not run: there is no server, and no such plan was captured", is_error=True)
        statements = split(sql or brief.workload, get_engine(brief.engine).dialect)
        _, *pieces = _PLAN_START.split(plans)
        advice = []
        for line, plan in zip(pieces[::2], pieces[1::2], strict=True):
            statement = "\n".join(s.text for s in statements if s.line == int(line))
            advice += [
                f"- line {line}: {text}" for text in advise(plan, statement, schema, probes(brief.engine))
            ]
        summary = "\n".join(advice) or "No plan reads a large table whole."
        unseen = "Plans don't show the work inside triggers, routines and foreign key checks."
        return Observation(capped(f"{summary}\n{unseen}\n\n{plans}"))
