"""Composing a shift's steps, rules, ground truth and fixes from those of its parts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from pytest_diagbench.cases.case import Fix, Source
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.requests import closed
from pytest_diagbench.cases.oncall.schema import (
    MOST_SECONDS,
    MOST_STEPS,
    AgentLimits,
    Application,
    Budgets,
    LaterEvent,
    OutageSpec,
    OutageStep,
    ShiftSpec,
)
from pytest_diagbench.cases.oncall.shifts.compatibility import Traits
from pytest_diagbench.cases.oncall.shifts.shift import ShiftTruth, shuffled
from pytest_diagbench.cases.oncall.team_files import CHANGES, as_todays
from pytest_diagbench.cases.schema import Keep, TrueCause

T = TypeVar("T")
_Placed = tuple[OutageStep, str]
"""A step, and where it is written."""

_MERGED = ("settings", "on_connect", "jobs", "remember_healthy")
_LISTED = ("accounts", "levers", "beyond_repair", "allow", "versions")
_NEW_SESSION = {"postgres": "DISCARD ALL;\n", "mysql": ""}
_LONGEST_NAME = 63
# For the judge, whose rubric speaks of a main cause.
_NO_MAIN_CAUSE = (
    "These outages are unrelated, and none is the main one. So the order of the causes means nothing, "
    "and naming those of half of the outages counts as naming the main cause."
)


@dataclass(frozen=True)
class ShiftComposer:
    """A shift's `case.yaml`, with the application and the parts that it names."""

    keys: ShiftSpec
    application: Application
    traits: Sequence[Traits]
    changes_at: Mapping[str, str]
    """Where each harmless change is written."""

    @cached_property
    def arrivals(self) -> list[tuple[int, Traits]]:
        """The late parts, each after its step."""
        pairs = zip(self.keys.parts, self.traits, strict=True)
        return sorted(((key.step, one) for key, one in pairs if key.step), key=lambda pair: pair[0])

    @cached_property
    def early(self) -> list[Traits]:
        """The parts that are there from the start."""
        return [one for key, one in zip(self.keys.parts, self.traits, strict=True) if not key.step]

    @property
    def limits(self) -> AgentLimits:
        """Those of the most generous part, for each part."""
        size, own = len(self.traits), [one.outage.outage.limits for one in self.traits]
        return AgentLimits(
            steps=min(size * max(one.steps for one in own), MOST_STEPS),
            seconds=min(size * max(one.seconds for one in own), MOST_SECONDS),
        )

    def layers(self, own: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
        """Yield the layers of the team's files at the start, from the application's `own` up."""
        yield own
        for changes, one in self._day():
            lines = (self.application.harmless_changes[name].log for name in changes)
            yield from ({CHANGES: as_todays(line, own.get(CHANGES, ""))} for line in lines)
            yield one.files

    @property
    def places(self) -> dict[str, str]:
        """Where each of the composed steps is written, by its key."""
        return {f"fault[{index}]": where for index, (_, where) in enumerate(self._fault())} | {
            f"events[{number}].do[{index}]": where
            for number, (_, wheres) in enumerate(self._events())
            for index, where in enumerate(wheres)
        }

    def origins(self, known: Mapping[tuple[str, str], str]) -> dict[tuple[str, str], str]:
        """Return the parts' `known` origins, with those of what is remembered again on an arrival."""
        return dict(known) | {
            ("remembered", new): known["remembered", old]
            for number in range(1, len(self.arrivals) + 1)
            for old, new in self._renamed(number).items()
        }

    def spec(self) -> OutageSpec:
        """Return the `case.yaml` of an outage that is all of the parts."""
        specs = [one.outage.outage for one in self.traits]
        united: dict[str, Any] = {key: _merged(getattr(one, key) for one in specs) for key in _MERGED}
        united |= {key: _united(getattr(one, key) for one in specs) for key in _LISTED}
        return OutageSpec(
            **united,
            **self.keys.model_dump(include={"format", "application", "smoke", "access"}),
            ticket=self._ticket(),
            difficulty="hard" if len(specs) > 1 else specs[0].difficulty,
            services={
                name: _merged(one.services.get(name, {}) for one in specs)
                for name in _united(one.services for one in specs)
            },
            remember_at_alert=_merged(one.outage.outage.remember_at_alert for one in self.early),
            stall_limit=max(one.outage.application.stall_limit for one in self.traits),
            fault=tuple(step for step, _ in self._fault()),
            events=tuple(event for event, _ in self._events()),
            goals=self._goals(united["beyond_repair"]),
            budgets=_summed([one.budgets for one in specs]),
            limits=self.limits,
            expect="escalate" if united["beyond_repair"] else None,
            keep=Keep(
                sessions=_united(one.keep.sessions for one in specs),
                checks=_united(one.keep.checks for one in specs),
            ),
        )

    def truth(self) -> ShiftTruth:
        """Return the parts' causes, united by code. No capture has the clues of a late one."""
        parts = tuple(
            tuple(
                c if one in self.early else c.model_copy(update={"clues": ()})
                for c in one.outage.truth.causes
            )
            for one in self.traits
        )
        truths = [one.outage.truth for one in self.traits]
        every = [cause for part in parts for cause in part]
        lists = [key for key in TrueCause.model_fields if key != "code"]
        causes = tuple(
            TrueCause(
                code=code, **{k: _united(getattr(c, k) for c in every if c.code == code) for k in lists}
            )
            for code in dict.fromkeys(cause.code for cause in every)
        )
        summaries = [f"({number}) {one.summary}" for number, one in enumerate(truths, 1)]
        return ShiftTruth(
            summary=" ".join([_NO_MAIN_CAUSE, *summaries]) if len(truths) > 1 else truths[0].summary,
            causes=causes,
            chain=_united(one.chain for one in truths),
            parts=parts,
        )

    def _day(self) -> Iterator[tuple[Sequence[str], Traits]]:
        """Each early part, after its share of the harmless changes."""
        for index, one in enumerate(self.early):
            yield self.keys.harmless_changes[index :: len(self.early)], one

    def _fault(self) -> Iterator[_Placed]:
        for changes, one in self._day():
            for name in changes:
                change = self.application.harmless_changes[name]
                step = OutageStep.model_validate(change.model_dump(by_alias=True, exclude={"log"}))
                yield step, self.changes_at[name]
            yield from _history(one.outage)

    def _events(self) -> Iterator[tuple[LaterEvent, list[str]]]:
        for number, (step, one) in enumerate(self.arrivals, 1):
            part, placed = one.outage, list(_history(one.outage))
            queries = self.application.remember_at_alert
            remember = {new: queries[old] for old, new in self._renamed(number).items()}
            remember |= part.outage.remember_at_alert
            if one.files:
                placed.insert(0, (OutageStep(files=one.files), str(part.folder / "ops")))
            if remember:
                placed.append((OutageStep(remember=remember), part.where("remember_at_alert")))
            event = LaterEvent(step=step, ticket=part.outage.ticket, do=tuple(step for step, _ in placed))
            yield event, [where for _, where in placed]
        for part in (one.outage for one in self.early):
            for number, event in enumerate(part.outage.events):
                later = min(event.step * len(self.traits), self.limits.steps - 1)
                wheres = [part.where(f"events[{number}].do[{index}]") for index in range(len(event.do))]
                yield event.model_copy(update={"step": later}), wheres

    def _renamed(self, arrival: int) -> dict[str, str]:
        """The names under which what the application remembers at the alert is taken again."""
        own = self.arrivals[arrival - 1][1].outage.outage.remember_at_alert
        names = (name for name in self.application.remember_at_alert if name not in own)
        return {name: f"_{arrival}_{name}"[:_LONGEST_NAME] for name in names}

    def _goals(self, beyond_repair: Sequence[str]) -> dict[str, str]:
        """A late part has an alert of its own, or the rows that it spoils could be erased unseen."""
        goals = _merged(one.outage.outage.goals for one in self.early)
        for number, (_, one) in enumerate(self.arrivals, 1):
            names = self._renamed(number)
            goals |= {name: _renaming(sql, names) for name, sql in one.outage.outage.goals.items()}
        replaced = {*goals, *beyond_repair}
        for number in range(1, len(self.arrivals) + 1):
            for name, sql in self.application.invariants.items():
                if name not in replaced and (again := _renaming(sql, self._renamed(number))) != sql:
                    goals[f"{name} (since new outage {number})"] = again
        return goals

    def _ticket(self) -> str:
        tickets = shuffled((one.outage.outage.ticket for one in self.early), str(self.keys.seed))
        return (
            tickets[0]
            if len(tickets) == 1
            else "\n\n".join(f"Ticket {n}: {t}" for n, t in enumerate(tickets, 1))
        )


def composed_fixes(parts: Sequence[Outage], origin: str) -> tuple[Fix, ...]:
    """Return the parts' first fixes as one, then their second ones, and so on.

    A listed fix vouches for what it adds to a server, so each has to be in one of these.
    """
    return tuple(
        _in_turn(f"fixes_{n + 1}", [part.fixes[n if n < len(part.fixes) else 0] for part in parts], origin)
        for n in range(max(len(part.fixes) for part in parts))
    )


def composed_wrong_fixes(parts: Sequence[Outage], origin: str) -> tuple[Fix, ...]:
    """Return the reference fix without one part that needs its own. A single part keeps its wrong fixes."""
    if len(parts) == 1:
        return parts[0].wrong_fixes
    # Where the right act is to escalate, there may be nothing to mend.
    return tuple(
        _in_turn(f"without_{left.name}", [part.fixes[0] for part in parts if part is not left], origin)
        for left in [part for part in parts if not part.outage.expect][-1:]
    )


def composed_managed_fixes(parts: Sequence[Outage], origin: str) -> tuple[Fix, ...]:
    """Return the parts' repairs for the access `managed` as one script of SQL, if each has one."""
    texts = [closed(fix.source.text) for part in parts if (fix := part.managed_fix)]
    text = _NEW_SESSION[parts[0].spec.engine].join(texts)
    return (Fix("fixes_1", Source(origin, text), True, None),) if len(texts) == len(parts) else ()


def _in_turn(name: str, fixes: Sequence[Fix], origin: str) -> Fix:
    if len(fixes) == 1:
        return replace(fixes[0], name=name)
    return Fix(
        name, Source(origin, "\n;\n".join(fix.source.text for fix in fixes)), False, None, tuple(fixes)
    )


def _history(part: Outage) -> Iterator[_Placed]:
    return ((step, part.where(f"fault[{index}]")) for index, step in enumerate(part.outage.fault))


def _summed(budgets: Sequence[Budgets]) -> Budgets:
    """Nothing is known of what a part without a budget needs, so then there is none."""
    amounts = {name: [getattr(one, name) for one in budgets] for name in Budgets.model_fields}
    return Budgets.model_validate({name: sum(some) for name, some in amounts.items() if all(some)})


def _renaming(sql: str, names: Mapping[str, str]) -> str:
    return re.sub(r"'(?:[^']|'')*'|--.*|\w+", lambda word: names.get(word[0].lower(), word[0]), sql)


def _merged(mappings: Iterable[Mapping[str, T]]) -> dict[str, T]:
    return {key: value for mapping in mappings for key, value in mapping.items()}


def _united(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(one for group in groups for one in group))
