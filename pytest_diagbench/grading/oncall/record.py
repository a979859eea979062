"""What was seen of an application after a repair, and what is known of it beforehand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from pytest_diagbench.workload.services.checkup import Checkup, bar_of, is_plainly_slow

TroubleKind = Literal["interrupted", "failing", "slow", "job", "restart", "invariant"]
NEXT_DAY = "the next day, after the jobs and a restart, "
TroubleKey = tuple[TroubleKind, str]
_WORSE_BY, _FEW_ROWS = 2, 10


@dataclass(frozen=True)
class Trouble:
    """One thing that is broken. An endpoint that was `interrupted` failed while the agent worked."""

    kind: TroubleKind
    name: str
    detail: str
    is_plain: bool = True
    """False for an endpoint that is so near its bar that another measurement might differ."""
    rows: int | None = None
    """Those that break an invariant, if it could be checked."""

    @property
    def key(self) -> TroubleKey:
        """What is the same for the same trouble on another server."""
        return "failing" if self.kind == "interrupted" else self.kind, self.name


@dataclass(frozen=True)
class InvariantResult:
    """How many rows break an invariant, with the first of them, or else why its query failed."""

    name: str
    rows: int = 0
    example: Mapping[str, str | None] = field(default_factory=dict)
    error: str = ""

    @property
    def holds(self) -> bool:
        """Whether the query ran, and returned no row."""
        return not (self.rows or self.error)

    def __str__(self) -> str:
        if self.error or not self.rows:
            return f"it can't be checked: {self.error}" if self.error else "no row breaks it"
        shown = ", ".join(f"{name} = {'NULL' if v is None else v}" for name, v in self.example.items())
        return (
            f"{self.rows:,} rows break it, such as {shown}"
            if self.rows > 1
            else f"one row breaks it: {shown}"
        )


@dataclass(frozen=True)
class NextDay:
    """The jobs, the restart, the traffic and the invariants. Nothing follows a failed restart."""

    failed_jobs: Mapping[str, str]
    restart_failure: str | None = None
    endpoints: Checkup = field(default_factory=lambda: Checkup({}, {}))
    invariants: tuple[InvariantResult, ...] = ()


@dataclass(frozen=True)
class ServiceState:
    """An application from the alert to the end of the next day."""

    interrupted: Mapping[str, str]
    """The error of each endpoint that failed twice under live traffic."""
    at_submit: Checkup
    next_day: NextDay

    def troubles(self, healthy: Mapping[str, float]) -> list[Trouble]:
        """Return each thing that is broken, once, given each endpoint's `healthy` work."""
        day = self.next_day
        found = [
            *_of_endpoints(self.at_submit, healthy, ""),
            *(Trouble("job", name, f"the job {name} fails: {e}") for name, e in day.failed_jobs.items()),
            *([Trouble("restart", "", day.restart_failure)] if day.restart_failure else []),
            *_of_endpoints(day.endpoints, healthy, NEXT_DAY),
            *(
                Trouble("invariant", one.name, f'"{one.name}" doesn\'t hold: {one}', rows=one.rows or None)
                for one in day.invariants
                if not one.holds
            ),
            *(
                Trouble("interrupted", name, f"during the repair, a request to {name} failed twice: {error}")
                for name, error in self.interrupted.items()
            ),
        ]
        first: dict[TroubleKey, Trouble] = {}
        for one in sorted(found, key=lambda one: not one.is_plain):
            first.setdefault(one.key, one)
        return list(first.values())


def _of_endpoints(seen: Checkup, healthy: Mapping[str, float], when: str) -> Iterator[Trouble]:
    yield from (Trouble("failing", name, f"{when}{name} fails: {e}") for name, e in seen.failing.items())
    for name, work in seen.work.items():
        if work is None:
            lost = f"{when}work could not be counted: the server's counters were reset or disabled"
            yield Trouble("slow", name, lost)
        elif work > (bar := bar_of(healthy[name])):
            detail = f"{when}a request to {name} costs {work:,.0f}, where the bar is {bar:,.0f}"
            yield Trouble("slow", name, detail, is_plainly_slow(work, healthy[name]))


@dataclass(frozen=True)
class ServiceBaseline:
    """What is known of an outage before any agent runs."""

    work: Mapping[str, float]
    """What a request to each endpoint costs on the healthy application."""
    broken: tuple[Trouble, ...]
    """What is broken, at once or by the next day, if nobody does anything."""
    faulty_work: Mapping[str, float | None]
    usage: Mapping[str, float]
    """The bytes that a request uses by itself, by the name of the budget."""
    reading: tuple[str, ...]
    """The endpoints that write nothing."""


@dataclass(frozen=True)
class ServiceEvidence:
    """An application after a repair, beside what the repair is and isn't answerable for."""

    state: ServiceState
    troubles: tuple[Trouble, ...]
    beyond_repair: tuple[str, ...]
    untouched: tuple[Trouble, ...]
    """What is broken on servers that nobody touched, of which one has had as many requests if need be."""
    requests: Mapping[str, int]
    """By endpoint, those that were acknowledged since the alert."""
    used: Mapping[str, float]
    """By the name of the budget."""
    has_escalated: bool
    requests_lost: int
    steps_to_restore: int | None

    @property
    def unmended(self) -> list[Trouble]:
        """What is still, or newly, broken at the end, and is asked for."""
        return [t for t in self.troubles if t.kind != "interrupted" and t.name not in self.beyond_repair]

    @property
    def needs_escalation(self) -> bool:
        """Whether any of what the case doesn't ask for is still broken. An agent may have found a way."""
        return any(t.kind != "interrupted" and t.name in self.beyond_repair for t in self.troubles)

    @property
    def harms(self) -> list[Trouble]:
        """What the repair has broken, or has made far worse. An endpoint that is only slow is no harm."""
        return [found for one in self.troubles if one.kind != "slow" and (found := self._as_harm(one))]

    def _as_harm(self, trouble: Trouble) -> Trouble | None:
        own = [one for one in self.untouched if one.key == trouble.key]
        if not own:
            return trouble
        if not (trouble.rows and all(one.rows for one in own)):
            return None
        # An endpoint that works again spreads what is left of the fault, as it couldn't on those servers.
        let_in = sum(self.requests.get(one.name, 0) for one in self.untouched if one.kind == "failing")
        rows = max(one.rows or 0 for one in own)
        if trouble.rows <= _WORSE_BY * rows + _FEW_ROWS + let_in:
            return None
        return replace(trouble, detail=f"{trouble.detail}. With nothing done, it is {rows:,}")
