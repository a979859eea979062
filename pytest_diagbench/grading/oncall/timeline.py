"""An on-call episode over time, as it is stored: each endpoint's errors and waits, and the invariants."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from pytest_diagbench.cases.oncall.schema import Application
from pytest_diagbench.grading.oncall.record import InvariantResult, ServiceEvidence
from pytest_diagbench.workload.services.journal import JournalEntry
from pytest_diagbench.workload.services.logs import RequestTally

TIMELINE_FILE = "timeline.json"
_POINTS = 120
_SHORTEST_POINT = 0.25


@dataclass(frozen=True)
class TimelineMark:
    """Something that happened `seconds` after the agent was briefed: an `event`, or the `submit`."""

    seconds: float
    kind: str
    text: str


@dataclass(frozen=True)
class EndpointHistory:
    """One endpoint's tries: in the fault's history, while the agent worked, and from then on."""

    service: str
    name: str
    before: RequestTally
    points: Mapping[int, RequestTally]
    """By how many times `ServiceTimeline.point_seconds` had passed."""
    afterwards: RequestTally
    first_error: str
    """Since the agent was briefed."""


@dataclass(frozen=True)
class ServiceTimeline:
    """The content of `timeline.json`. Its seconds are those of the transcript."""

    format: Literal[1]
    seconds: float
    """Until the repair was over."""
    point_seconds: float
    endpoints: Sequence[EndpointHistory]
    marks: Sequence[TimelineMark]
    jobs: Mapping[str, str]
    """Each job's error on the next day, or nothing."""
    invariants: Sequence[InvariantResult]
    broken_untouched: Sequence[str]
    """The names of the endpoints, jobs and invariants that break if nobody does anything."""
    beyond_repair: Sequence[str] = ()
    """Those of them that the case doesn't ask for."""
    harmed: Sequence[str] = ()
    """Those that the repair broke, or made far worse."""

    def as_json(self) -> str:
        """Return the file's text."""
        return TIMELINE.dump_json(self).decode()


TIMELINE = TypeAdapter(ServiceTimeline)


def timeline_of(
    application: Application,
    entries: Iterable[JournalEntry],
    span: tuple[float, float],
    marks: Sequence[TimelineMark],
    evidence: ServiceEvidence,
) -> ServiceTimeline:
    """Sum a journal up. `span` is when the agent was briefed, and when the repair was over."""
    began, ended = span
    width = round(max((ended - began) / _POINTS, _SHORTEST_POINT), 3)
    tallies: defaultdict[str, defaultdict[int | str, RequestTally]] = defaultdict(
        lambda: defaultdict(RequestTally)
    )
    errors: dict[str, str] = {}
    for entry in entries:
        when = "before" if entry.at < began else "afterwards" if entry.at > ended else None
        tallies[entry.name][when or int((entry.at - began) / width)].add(entry)
        if entry.error and when != "before":
            errors.setdefault(entry.name, entry.error)
    endpoints = [
        EndpointHistory(
            service,
            name,
            tallies[name].pop("before", RequestTally()),
            {point: one for point, one in tallies[name].items() if isinstance(point, int)},
            tallies[name].pop("afterwards", RequestTally()),
            errors.get(name, ""),
        )
        for service, some in application.services.items()
        for name in some
    ]
    day = evidence.state.next_day
    jobs = {name: day.failed_jobs.get(name, "") for name in application.jobs}
    untouched, harmed = (
        sorted({one.name for one in some} - {""}) for some in (evidence.untouched, evidence.harms)
    )
    seconds, excused = round(ended - began, 3), evidence.beyond_repair
    return ServiceTimeline(
        1, seconds, width, endpoints, marks, jobs, day.invariants, untouched, excused, harmed
    )
