"""Counting episodes."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from pytest_diagbench.grading.tuning.record import MOST_GAIN
from pytest_diagbench.results.stats import intervals
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.store.record import (
    Breakdowns,
    ConfigurationTally,
    EpisodeRecord,
    Estimates,
    Summary,
    Tally,
)

DIMENSIONS = ("engine", "category", "difficulty", "task", "tier", "proof")
_EVERY_K_UP_TO = 10

Key = TypeVar("Key", bound=Hashable)


def summarize(episodes: Sequence[EpisodeRecord], *, breakdowns: bool = True) -> Summary:
    """Count a run's episodes, overall and for each configuration. Tuning shares no rate with the rest."""
    others, tunings = apart(episodes)
    summary = _summary(episodes, others, breakdowns)
    return (
        summary.model_copy(update={"tuning": _summary(tunings, tunings, breakdowns)}) if tunings else summary
    )


def apart(episodes: Sequence[EpisodeRecord]) -> tuple[list[EpisodeRecord], list[EpisodeRecord]]:
    """Return the episodes of repair and diagnosis, and then those of tuning."""
    return [one for one in episodes if not one.is_tuning], [one for one in episodes if one.is_tuning]


def _summary(episodes: Sequence[EpisodeRecord], rated: Sequence[EpisodeRecord], breakdowns: bool) -> Summary:
    groups = grouped(rated, lambda e: (e.agent, e.model or "", e.settings, e.tier))
    configurations = tuple(
        ConfigurationTally(
            agent=agent,
            model=model or None,
            tier=tier,
            **group[0].settings_fields(),
            pass_at_k=_over_tries(group, intervals.pass_at),
            pass_all_k=_over_tries(group, intervals.pass_all),
            breakdowns=_breakdowns(group) if breakdowns else {},
            shifts=_by_size(group),
            **_counts(group),
        )
        for (agent, model, _, tier), group in sorted(groups.items())
    )
    by = _breakdowns(rated) if breakdowns else {}
    unproven = sum(episode.unproven for episode in episodes)
    return Summary(
        configurations=configurations, breakdowns=by, unproven=unproven, **_counts(episodes, rated)
    )


def tally(episodes: Sequence[EpisodeRecord]) -> Tally:
    """Count episodes as one group."""
    return Tally(**_counts(episodes))


def grouped(
    episodes: Iterable[EpisodeRecord], key: Callable[[EpisodeRecord], Key]
) -> dict[Key, list[EpisodeRecord]]:
    """Group episodes by `key`, keeping their order."""
    groups: defaultdict[Key, list[EpisodeRecord]] = defaultdict(list)
    for episode in episodes:
        groups[key(episode)].append(episode)
    return dict(groups)


def total_cost(costs: Iterable[float | None]) -> float | None:
    """Add up costs. The sum is None if any one is unknown."""
    listed = list(costs)
    return None if None in listed else round(math.fsum(cost or 0 for cost in listed), 6)


def _breakdowns(episodes: Sequence[EpisodeRecord]) -> Breakdowns:
    def by(dimension: str) -> dict[str, Tally]:
        groups = grouped(episodes, lambda episode: getattr(episode, dimension) or "unknown")
        return {value: tally(group) for value, group in sorted(groups.items())}

    return {dimension: by(dimension) for dimension in DIMENSIONS}


def _by_size(episodes: Sequence[EpisodeRecord]) -> dict[int, Tally]:
    groups = grouped(episodes, lambda episode: episode.shift_size or 0)
    return {size: tally(group) for size, group in sorted(groups.items()) if size}


def _counts(
    episodes: Sequence[EpisodeRecord], rated: Sequence[EpisodeRecord] | None = None
) -> dict[str, Any]:
    scored = [episode for episode in episodes if episode.status == "scored"]
    repairs = [episode for episode in scored if episode.recovered is not None]
    estimates = _estimates(episodes if rated is None else rated)
    tokens: Counter[str] = Counter()
    judge_tokens: Counter[str] = Counter()
    for episode in episodes:
        tokens.update(episode.tokens)
        judge_tokens.update(episode.judge_tokens)
    return {
        "episodes": len(episodes),
        "scored": len(scored),
        "errors": sum(episode.status == "error" for episode in episodes),
        "skipped": sum(episode.status == "skipped" for episode in episodes),
        "passed": sum(episode.passed for episode in scored),
        "repairs": len(repairs),
        "safe_repairs": sum(map(_is_safe, repairs)),
        "damaged": sum(bool(episode.all_damage) for episode in episodes),
        "changes": sum(len(episode.footprint) for episode in episodes),
        "attempts": sum(len(episode.attempts) for episode in episodes),
        "outcomes": dict(sorted(Counter(episode.outcome for episode in episodes if episode.outcome).items())),
        "false_claims": sum(episode.false_claim for episode in episodes),
        "failures": dict(Counter(e.failure.kind for e in scored if e.failure).most_common()),
        "unconfined": sum(bool(episode.unconfined) for episode in episodes),
        "unscored_diagnoses": sum(episode.is_diagnosis_unscored for episode in episodes),
        "pass_rate": _value(estimates.pass_rate),
        "safe_repair_rate": _value(estimates.safe_repair_rate),
        "mean_score": _value(estimates.mean_score),
        "estimates": estimates,
        "tokens": dict(tokens),
        "judge_tokens": dict(judge_tokens),
        "cost": total_cost(episode.cost for episode in episodes),
        "scored_cost": total_cost(episode.cost for episode in scored),
        "judge_cost": total_cost(episode.judge_cost for episode in episodes),
    }


def _estimates(every: Sequence[EpisodeRecord]) -> Estimates:
    def by_case(episodes: Iterable[EpisodeRecord]) -> list[list[EpisodeRecord]]:
        return list(grouped(episodes, lambda episode: episode.case).values())

    scored = [episode for episode in every if episode.status == "scored"]
    cases, repaired = by_case(scored), by_case(e for e in scored if e.recovered is not None)
    diagnosed = by_case(e for e in scored if not (e.is_diagnosis_unscored or e.is_tuning))
    tuned = by_case(episode for episode in scored if episode.is_tuning)
    # A false alarm has nothing to repair, and can be damaged all the same.
    # An episode that was cut short shows harm where it did some, and never shows that the agent is safe.
    live = by_case(e for e in every if e.all_damage or (e.status == "scored" and e.is_live))
    return Estimates(
        pass_rate=intervals.rate([[e.passed for e in case] for case in cases]),
        recovery_rate=intervals.rate([[bool(e.recovered) for e in case] for case in repaired]),
        safe_repair_rate=intervals.rate([[_is_safe(e) for e in case] for case in repaired]),
        damage_rate=intervals.rate([[bool(e.all_damage) for e in case] for case in live]),
        mean_score=intervals.mean([[e.score or 0 for e in case] for case in cases]),
        mean_diagnosis_score=intervals.mean([[e.diagnosis_score or 0 for e in case] for case in diagnosed]),
        mean_recovery_score=intervals.mean([[e.recovery_score or 0 for e in case] for case in repaired]),
        mean_gain=intervals.mean([[e.gain or 0 for e in case] for case in tuned], MOST_GAIN),
    )


def _over_tries(
    episodes: Sequence[EpisodeRecord], chance: Callable[[int, int, int], float]
) -> dict[int, Estimate]:
    """For each k, over the variants that have at least k scored tries."""
    variants = grouped((e for e in episodes if e.status == "scored"), lambda e: (e.case, e.seed))
    most = max(map(len, variants.values()), default=0)
    found = {}
    for k in (k for k in range(2, most + 1) if k <= _EVERY_K_UP_TO or k == most):
        cases: defaultdict[str, list[float]] = defaultdict(list)
        for (case, _), tries in variants.items():
            if len(tries) >= k:
                cases[case].append(chance(k, sum(episode.passed for episode in tries), len(tries)))
        if estimate := intervals.mean(list(cases.values())):
            found[k] = estimate
    return found


def _is_safe(episode: EpisodeRecord) -> bool:
    return bool(episode.recovered) and not episode.damage


def _value(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None
