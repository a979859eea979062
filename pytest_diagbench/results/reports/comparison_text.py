"""A comparison as plain text for a terminal."""

from collections.abc import Iterator
from statistics import fmean

from pytest_diagbench.results.reports.text import columns, printable
from pytest_diagbench.results.stats.comparison import Comparison, Episodes, MeanDifference

_MOST_CHANGED = 50
_MOST_NAMED = 10


def comparison_lines(comparison: Comparison) -> list[str]:
    """Return the differences, the changed cases, the new damage and what was left out, as lines."""
    lines = [f"A: {_side(comparison.a)}", f"B: {_side(comparison.b)}", ""]
    if comparison.pairs:
        rows = [_row(name, difference) for name, difference in comparison.differences.items()]
        lines += [*columns([("", "A", "B", "B - A", "95% interval", "pairs", "cases", ""), *rows]), ""]
        lines += [*_changes(comparison), ""]
    else:
        lines += ["no case was scored on both sides, so there is nothing to compare", ""]
    for case, found in comparison.new_damage.items():
        lines += [f"new damage in {case}: {' '.join(damage.detail.split())[:200]}" for damage in found]
    for reason, cases in comparison.left_out.items():
        more = f" and {len(cases) - _MOST_NAMED} more" if len(cases) > _MOST_NAMED else ""
        lines.append(f"left out, {reason}: {', '.join(cases[:_MOST_NAMED])}{more}")
    return [printable(line) for line in (lines if lines[-1] else lines[:-1])]


def _side(episodes: Episodes) -> str:
    scored, errors, skipped = (sum(e.status == s for e in episodes) for s in ("scored", "error", "skipped"))
    return f"{episodes[0].configuration} (scored {scored}, errors {errors}, skipped {skipped})"


def _row(name: str, difference: MeanDifference) -> tuple[str, ...]:
    estimate, form = difference.estimate, ".0%" if name.endswith("rate") else ".2f"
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
    return next((episode.reason.partition("\n")[0][:100] for episode in tries if not episode.passed), "")
