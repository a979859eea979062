"""A comparison as plain text for a terminal."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean

from pytest_diagbench.grading.failure import FAILURE_LABELS
from pytest_diagbench.results.reports.text import (
    columns,
    dollars,
    printable,
    unscored_diagnoses_note,
    why_not_passed,
)
from pytest_diagbench.results.stats.comparison import (
    GAIN,
    OTHER_RECORD,
    Comparison,
    Episodes,
    MeanDifference,
    Pair,
)

_MOST_CHANGED = 50
_MOST_NAMED = 10
_UNCLASSED = "unknown: its files are lost"
_PER_EPISODE: Mapping[str, tuple[str, Callable[[float], str]]] = {
    "diagnosis score": ("diagnosis_score", "{:.2f}".format),
    "steps": ("steps", "{:.1f}".format),
    "cost": ("cost", dollars),
}


def comparison_lines(comparison: Comparison) -> list[str]:
    """Return the differences, the failures, the changed cases, the new damage and what was left out."""
    kind = ", tuning" * comparison.is_tuning
    lines = [f"A{kind}: {_side(comparison.a)}", f"B{kind}: {_side(comparison.b)}", ""]
    if comparison.pairs:
        rows = [_row(name, difference) for name, difference in comparison.differences.items()]
        lines += [*columns([("", "A", "B", "B - A", "95% interval", "pairs", "cases", ""), *rows]), ""]
        lines += [*columns(_effort_rows(comparison.pairs)), ""]
        lines += [*columns(rows), ""] if len(rows := _failure_rows(comparison.pairs)) > 1 else []
        lines += [*_changes(comparison), ""]
        paired = [episode for pair in comparison.pairs for episode in (*pair.a, *pair.b)]
        if unscored := sum(episode.is_diagnosis_unscored for episode in paired):
            lines.append(unscored_diagnoses_note(unscored, len(paired)))
    else:
        lines += ["no case was scored on both sides, so there is nothing to compare", ""]
    for case, found in comparison.new_damage.items():
        lines += [f"new damage in {case}: {' '.join(damage.detail.split())[:200]}" for damage in found]
    for reason, cases in comparison.left_out.items():
        more = f" and {len(cases) - _MOST_NAMED} more" if len(cases) > _MOST_NAMED else ""
        lines.append(f"left out, {reason}: {', '.join(cases[:_MOST_NAMED])}{more}")
    if OTHER_RECORD in comparison.left_out:
        lines.append("`diagbench regrade` scores a run's stored costs against today's records")
    return [printable(line) for line in (lines if lines[-1] else lines[:-1])]


def _side(episodes: Episodes) -> str:
    if not episodes:
        return "no episode"
    scored, errors, skipped = (sum(e.status == s for e in episodes) for s in ("scored", "error", "skipped"))
    return f"{episodes[0].configuration} (scored {scored}, errors {errors}, skipped {skipped})"


def _row(name: str, difference: MeanDifference) -> tuple[str, ...]:
    estimate, form = difference.estimate, ".0%" if name.endswith("rate") or name == GAIN else ".2f"
    finding = "could be chance" if estimate.value else "no difference seen"
    if difference.is_significant:
        finding = "B is worse" if (estimate.value < 0) != (name == "damage rate") else "B is better"
    return (
        name,
        f"{difference.a:{form}}",
        f"{difference.b:{form}}",
        f"{estimate.value:+{form}}",
        f"[{estimate.low:+{form}}, {estimate.high:+{form}}]",
        str(estimate.n),
        str(estimate.cases),
        finding,
    )


def _effort_rows(pairs: Sequence[Pair]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("per episode", "A", "B", "B - A")]
    diagnosed = [pair for pair in pairs if not any(e.is_diagnosis_unscored for e in (*pair.a, *pair.b))]
    for name, (field, show) in _PER_EPISODE.items():
        kept = diagnosed if field == "diagnosis_score" else pairs
        if field == "diagnosis_score" and pairs[0].b[0].is_tuning:
            continue
        if not kept:
            rows.append((name, "unscored", "unscored", "-"))
            continue
        name += f" ({len(kept)} of {len(pairs)} pairs)" * (len(kept) < len(pairs))
        a, b = _mean([pair.a for pair in kept], field), _mean([pair.b for pair in kept], field)
        change = "unknown"
        if a is not None and b is not None:
            by = round(b - a, 9)
            change = f"{'-' if by < 0 else '+'}{show(abs(by))}" + (f" ({by / a:+.0%})" if a and by else "")
        rows.append((name, *("unknown" if mean is None else show(mean) for mean in (a, b)), change))
    return rows


def _mean(variants: Sequence[Episodes], field: str) -> float | None:
    """Each variant weighs the same, however many tries it has. One unknown value makes the mean unknown."""
    values = [[getattr(episode, field) for episode in tries] for tries in variants]
    return None if any(None in tries for tries in values) else fmean(map(fmean, values))


def _failure_rows(pairs: Sequence[Pair]) -> list[tuple[str, ...]]:
    sides = [e for pair in pairs for e in pair.a], [e for pair in pairs for e in pair.b]
    a, b = (
        Counter(e.failure.label if e.failure else _UNCLASSED for e in side if not e.passed) for side in sides
    )
    rows: list[tuple[str, ...]] = [("why episodes failed", "A", "B", "B - A")]
    for label in (*FAILURE_LABELS.values(), _UNCLASSED):
        if a[label] or b[label]:
            change = b[label] / len(sides[1]) - a[label] / len(sides[0])
            rows.append(
                (label, f"{a[label]}/{len(sides[0])}", f"{b[label]}/{len(sides[1])}", f"{change:+.0%}")
            )
    return rows


def _changes(comparison: Comparison) -> Iterator[str]:
    if not (changed := comparison.changed):
        yield "no case changed"
        return
    rows = [
        (pair.case, str(pair.seed or ""), _tries(pair.a), _tries(pair.b), _why(pair.b))
        for pair in changed[:_MOST_CHANGED]
    ]
    yield from columns([("changed", "seed", "A", "B", "why B fails"), *rows])
    if len(changed) > _MOST_CHANGED:
        yield f"and {len(changed) - _MOST_CHANGED} more"


def _tries(tries: Episodes) -> str:
    passed = sum(episode.passed for episode in tries)
    result = f"{passed}/{len(tries)}" if len(tries) > 1 else "pass" if passed else "FAIL"
    return f"{result} {fmean(episode.score or 0 for episode in tries):.2f}"


def _why(tries: Episodes) -> str:
    return next((why_not_passed(episode) for episode in tries if not episode.passed), "")
