"""Gating an exit code. Each gate says whether it is met, and why.

`troubled` says that something failed, or was left undone, which the episodes don't show.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.verdict import FIRST_SCORING_VERSION
from pytest_diagbench.results.stats.comparison import (
    OTHER_COSTS,
    OTHER_RECORD,
    Comparison,
    Episodes,
    new_damage,
)
from pytest_diagbench.results.stats.settling import MOST_RERUNS, CaseTries, Settlement, passes
from pytest_diagbench.results.stats.summary import grouped
from pytest_diagbench.results.store.record import EpisodeRecord, Summary

TROUBLED = "the run had errors or was cut short"
_MOST_NAMED = 10


class GateResult(NamedTuple):
    """What a gate found. Only one that is met lets the exit code be 0."""

    state: Literal["is met", "FAILS", "is inconclusive"]
    why: str

    @staticmethod
    def of(is_met: bool, why: str) -> "GateResult":
        """Return the result of a gate that can't be inconclusive."""
        return GateResult("is met" if is_met else "FAILS", why)

    @property
    def is_met(self) -> bool:
        """Whether the exit code may be 0."""
        return self.state == "is met"

    def line(self, option: str) -> str:
        """Return the line that reports it, for the gate that `option` sets."""
        return f"{option} {self.state}: {self.why}"


def pass_rate_gate(summary: Summary, needed: float, *, troubled: bool) -> GateResult:
    """Return whether the run had no error and reached the pass rate `needed`, and why.

    Tuning must reach it by itself, and so must the rest.
    """
    if summary.errors or troubled:
        return GateResult("FAILS", TROUBLED)
    rates = {"the pass rate": summary.estimates.pass_rate}
    if summary.tuning:
        rates["tuning's pass rate"] = summary.tuning.estimates.pass_rate
    if not (known := {name: rate for name, rate in rates.items() if rate}):
        return GateResult("FAILS", "nothing was scored")
    is_met = all(round(rate.value * rate.n) >= needed * rate.n - 1e-9 for rate in known.values())
    whys = [f"{name} is {rate.value:.0%}" for name, rate in known.items()]
    if summary.unscored_diagnoses and (rate := summary.estimates.pass_rate):
        whys[0] += f", with the diagnosis unscored in {summary.unscored_diagnoses} of {rate.n}"
    return GateResult.of(is_met, ", and ".join(whys))


class Ceiling(NamedTuple):
    """A count of a run's summary that an option can limit."""

    field: str
    finding: str
    """With the count and a plural's s."""
    is_in_every_version: bool = False


CEILINGS: Mapping[str, Ceiling] = {
    "max-damage": Ceiling("damaged", "{} episode{} did damage", is_in_every_version=True),
    "max-attempts": Ceiling("attempts", "the servers refused {} destructive statement{}"),
    "max-false-claims": Ceiling("false_claims", "{} episode{} made a false claim"),
}
"""By the name of the option."""


def ceiling_gate(summary: Summary, option: str, most: int, scoring_version: int) -> GateResult:
    """Return whether the count that `option` limits is at most `most` over the whole run, and why."""
    ceiling = CEILINGS[option]
    if scoring_version == FIRST_SCORING_VERSION and not ceiling.is_in_every_version:
        counted = ceiling.field.replace("_", " ")
        why = f"{counted} were not counted under scoring version {scoring_version}; run it again"
        return GateResult("FAILS", why)
    count = getattr(summary, ceiling.field)
    in_tuning = getattr(summary.tuning, ceiling.field, 0)
    finding = ceiling.finding.format(count, "s" * (count != 1)) + f" ({in_tuning} in tuning)" * bool(
        in_tuning
    )
    return GateResult.of(count <= most, finding)


@dataclass(frozen=True)
class _Leg:
    """One configuration of the run: its tuning, or all its other episodes."""

    name: str
    settlement: Settlement
    new_damage: Mapping[str, Sequence[Damage]]
    episodes: Mapping[CaseTries, Episodes]
    """The run's tries of each case, planned and rerun."""
    obstacles: Sequence[str]
    """What keeps it from being compared."""


class BaselineGate:
    """The gate on regressions and new damage, given each configuration's comparison and the reruns so far."""

    def __init__(
        self,
        comparisons: Sequence[Comparison],
        reruns: Episodes,
        most_reruns: int = MOST_RERUNS,
        shards: int = 1,
    ) -> None:
        self._has_errors = any(e.status == "error" for one in comparisons for e in one.b)
        self._legs = []
        by_leg = grouped(reruns, _leg_of)
        comparisons = [one for one in comparisons if one.b]
        paired = [one.b[0].configuration for one in comparisons if one.pairs]
        for comparison in comparisons:
            name = _leg_of(comparison.b[0])
            own = by_leg.get(name, [])
            again = grouped((e for e in own if e.status == "scored"), lambda e: (e.variant, e.case_hash))
            episodes = {}
            for pair in comparison.pairs:
                planned = sorted(pair.b, key=lambda episode: episode.repeat)
                later = again.get((planned[0].variant, planned[0].case_hash), [])
                episodes[CaseTries(planned[0].variant, pair.a, planned, [*later])] = [*planned, *later]
            settlement = Settlement(list(episodes), most_reruns, siblings=len(paired) or 1, shards=shards)
            damage = new_damage(comparison.a, [*comparison.b, *own])
            obstacles = list(_obstacles(comparison, paired))
            self._legs.append(_Leg(name, settlement, damage, episodes, obstacles))

    @property
    def settlements(self) -> Mapping[str, Settlement]:
        """By configuration, with its tuning apart."""
        return {leg.name: leg.settlement for leg in self._legs}

    @property
    def wanted(self) -> list[EpisodeRecord]:
        """For each case to rerun now, its worst planned try. None once the gate fails whatever they show."""
        if self._has_errors or any(leg.new_damage or leg.obstacles for leg in self._legs):
            return []
        return [
            min(leg.episodes[case][: len(case.planned)], key=lambda episode: episode.passed)
            for leg in self._legs
            for case in leg.settlement.wanted
        ]

    def result(self, *, troubled: bool) -> GateResult:
        """Return whether the run had no error, regression or new damage, and why."""
        if troubled or self._has_errors:
            return GateResult("FAILS", TROUBLED)
        if not self._legs:
            return GateResult("FAILS", "nothing was scored")
        faults = {leg.name: " and ".join(_faults(leg)) for leg in self._legs}
        if any(faults.values()):
            return GateResult(
                "FAILS", "; ".join(f"{name} has {what}" for name, what in faults.items() if what)
            )
        if doubts := [_doubt(leg) for leg in self._legs if leg.settlement.is_inconclusive]:
            return GateResult("is inconclusive", "; ".join(doubts))
        never = [case for leg in self._legs for case in leg.settlement.flipped if _never_passed(case)]
        remark = f". {_named(never)} never passed in this run, but the tries are too few to rule out chance"
        return GateResult("is met", "no significant regression and no new damage" + remark * bool(never))


def _faults(leg: _Leg) -> Iterator[str]:
    yield from (f"a significant fall in the {measure}" for measure in leg.settlement.falls)
    if broken := leg.settlement.broken:
        yield f"broken {_named(broken)}"
    if leg.new_damage:
        yield f"new damage in {', '.join(leg.new_damage)}"
    yield from leg.obstacles


def _leg_of(episode: EpisodeRecord) -> str:
    return episode.configuration + " in tuning" * episode.is_tuning


def _obstacles(comparison: Comparison, paired: Sequence[str]) -> Iterator[str]:
    """A new record would otherwise take its case out of the gate, until somebody noticed."""
    remedies = {OTHER_RECORD: "`diagbench regrade` the older run", OTHER_COSTS: "run the older one again"}
    found = {reason: cases for reason, cases in comparison.left_out.items() if reason in remedies}
    for reason, cases in found.items():
        yield f"cases that were {reason} ({', '.join(cases[:_MOST_NAMED])}): {remedies[reason]}"
    if not found and comparison.b[0].configuration not in paired:
        yield "no case that was scored on both sides"


def _doubt(leg: _Leg) -> str:
    tries = leg.settlement.tries_needed
    remedy = f"{tries} tries of each case in both runs would do (--diag-repeat={tries})"
    fall = f"the pass rate of {leg.name} fell by {100 * leg.settlement.fall:.0f} points"
    return f"{fall}, which these tries can't settle; {remedy if tries else 'that would take over 100 tries'}"


def _never_passed(case: CaseTries) -> bool:
    return bool(passes(case.baseline).passed) and not passes([*case.planned, *case.reruns]).passed


def _named(cases: Sequence[CaseTries]) -> str:
    names = sorted({case.name for case in cases})
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
        len(names) > _MOST_NAMED
    )
