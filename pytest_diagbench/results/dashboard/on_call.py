"""An on-call episode's timeline, laid out for drawing. Places along it are in percent."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_diagbench.grading.oncall.record import InvariantResult
from pytest_diagbench.grading.oncall.timeline import TIMELINE, EndpointHistory, ServiceTimeline
from pytest_diagbench.results.dashboard.transcript import ShownEvent
from pytest_diagbench.results.store.record import EpisodeRecord

# A row is 100 wide and 40 high: failures in a lane at the top, and waits rising from the bottom.
_ERROR_LANE = (2, 9)
_FLOOR, _TALLEST = 40, 27
_SHORTEST_WAIT, _LONGEST_WAIT = 0.001, 10.0
_NARROWEST = 0.6
_LABEL_GAP = 8.0
_TICK_GAP = 0.5
_LONGEST_ACTION = 160
_KEPT = "It is under Files."


@dataclass(frozen=True)
class ShownMark:
    """An action of the agent's, an event or the submission."""

    kind: str
    seconds: float
    x: float
    label: str
    """What stands for it on the timeline."""
    text: str
    place: str = ""
    """Its entry in the transcript, if it has one."""


@dataclass(frozen=True)
class ShownEndpoint:
    """One endpoint's row. `waits` and `failures` are SVG paths."""

    history: EndpointHistory
    requests: int
    errors: int
    longest: float
    waits: str
    failures: str


@dataclass(frozen=True)
class ShownDuty:
    """A timeline, with the agent's actions from the transcript."""

    timeline: ServiceTimeline
    endpoints: Sequence[ShownEndpoint]
    """Those that failed first."""
    actions: Sequence[ShownMark]
    marks: Sequence[ShownMark]

    @property
    def ticks(self) -> list[ShownMark]:
        """The actions that can be told apart on the timeline."""
        return _spaced(self.actions, _TICK_GAP)

    @property
    def numbered(self) -> list[ShownMark]:
        """The steps that have room for their number."""
        return _spaced([one for one in self.ticks if one.label], _LABEL_GAP)

    @property
    def story(self) -> list[ShownMark]:
        """The steps, the events and the submission, in order."""
        steps = [one for one in self.actions if one.label]
        return sorted([*self.marks, *steps], key=lambda one: one.seconds)

    @property
    def jobs(self) -> list[tuple[str, str]]:
        """Each job with its error, those that failed first."""
        return sorted(self.timeline.jobs.items(), key=lambda job: not job[1])

    @property
    def invariants(self) -> list[InvariantResult]:
        """Those that the repair harmed, the other broken ones, those that it mended, and the rest."""
        harmed, untouched = self.timeline.harmed, self.timeline.broken_untouched
        return sorted(
            self.timeline.invariants,
            key=lambda one: (one.holds, one.name not in harmed, one.holds and one.name not in untouched),
        )


def duty_of(
    stored: str | None, record: EpisodeRecord, events: Sequence[ShownEvent]
) -> tuple[ShownDuty | None, str | None]:
    """Lay out a stored timeline, or else say why there is none. An episode that needs none gets neither."""
    if stored is None:
        return None, None if record.requests_lost is None else "No timeline was stored."
    try:
        data = json.loads(stored)
        if isinstance(data["format"], int) and data["format"] > 1:
            return None, f"The timeline is in a newer format: upgrade pytest-diagbench to see it. {_KEPT}"
        timeline = TIMELINE.validate_python(data)
        endpoints = [_row(one, timeline) for one in timeline.endpoints]
        endpoints.sort(key=lambda one: not (one.errors or one.history.afterwards.errors))
        return ShownDuty(timeline, endpoints, list(_actions(events, timeline)), list(_marks(timeline))), None
    except (ValueError, LookupError, TypeError, RecursionError, ArithmeticError):
        return None, f"The timeline is cut short or damaged. {_KEPT}"


def _x(seconds: float, timeline: ServiceTimeline) -> float:
    share = seconds / max(timeline.seconds, timeline.point_seconds)
    if not math.isfinite(share):
        raise ValueError("not a time")
    return round(100 * min(max(share, 0), 1), 2)


def _row(history: EndpointHistory, timeline: ServiceTimeline) -> ShownEndpoint:
    waits, failures = [], []
    for point, tally in sorted(history.points.items()):
        left, right = (_x(n * timeline.point_seconds, timeline) for n in (point, point + 1))
        left = min(left, 100 - _NARROWEST)
        across = f"H{max(right, left + _NARROWEST):g}"
        waits.append(f"M{left:g} {_FLOOR - _height(tally.longest):.1f}{across}V{_FLOOR}H{left:g}z")
        if tally.errors:
            failures.append(f"M{left:g} {_ERROR_LANE[0]}{across}V{_ERROR_LANE[1]}H{left:g}z")
    tallies = history.points.values()
    requests, errors = sum(one.requests for one in tallies), sum(one.errors for one in tallies)
    longest = max((one.longest for one in tallies), default=0)
    return ShownEndpoint(history, requests, errors, longest, "".join(waits), "".join(failures))


def _height(seconds: float) -> float:
    """On a logarithmic scale, which is the same in every row and every episode."""
    within = min(max(_SHORTEST_WAIT, seconds), _LONGEST_WAIT)
    return 1 + (_TALLEST - 1) * math.log(within / _SHORTEST_WAIT, _LONGEST_WAIT / _SHORTEST_WAIT)


def _actions(events: Sequence[ShownEvent], timeline: ServiceTimeline) -> Iterator[ShownMark]:
    for number, event in enumerate(events, 1):
        if event.seconds is None or not math.isfinite(event.seconds):
            continue
        if event.step or event.kind == "statement":
            given = (text for label, text in (*event.blocks, *event.facts) if label != "result")
            name = event.title if event.step else "statement"
            text = " ".join(f"{name}: {next(given, '')}"[: 4 * _LONGEST_ACTION].split()).removesuffix(":")
            text = (
                text if len(text) <= _LONGEST_ACTION else f"{text[:_LONGEST_ACTION]}\N{HORIZONTAL ELLIPSIS}"
            )
            place = f"step-{event.step}" if event.step else f"entry-{number}"
            yield ShownMark(
                "step", event.seconds, _x(event.seconds, timeline), str(event.step or ""), text, place
            )


def _marks(timeline: ServiceTimeline) -> Iterator[ShownMark]:
    for one in timeline.marks:
        kind, label = (
            ("submit", "\N{BLACK SQUARE}") if one.kind == "submit" else ("event", "\N{BLACK DIAMOND}")
        )
        yield ShownMark(kind, one.seconds, _x(one.seconds, timeline), label, one.text)


def _spaced(marks: Sequence[ShownMark], gap: float) -> list[ShownMark]:
    kept: list[ShownMark] = []
    for mark in marks:
        if not kept or mark.x - kept[-1].x >= gap:
            kept.append(mark)
    return kept
