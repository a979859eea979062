"""What a baseline gate's reruns showed, as plain text for a terminal."""

from collections.abc import Sequence

from pytest_diagbench.results.reports.text import columns, dollars, first_of, printable
from pytest_diagbench.results.stats.comparison import Episodes
from pytest_diagbench.results.stats.gate import BaselineGate
from pytest_diagbench.results.stats.settling import Try, passes
from pytest_diagbench.results.stats.summary import total_cost

_MOST_LISTED = 50
_SCOPE = "The intervals ask about all faults like these. The gate asks about these cases, try against try."


def rerun_lines(gate: BaselineGate, reruns: Episodes) -> list[str]:
    """Return a table of the cases that were rerun, with the reruns' damage, errors and cost."""
    settlements = gate.settlements
    if not reruns:
        return [_SCOPE] if any(one.flipped for one in settlements.values()) else []
    rows: list[tuple[str, ...]] = [("rerun", "configuration", "A", "B", "reruns of B")]
    for name, settlement in settlements.items():
        rows += [
            (
                case.name,
                name * (len(settlements) > 1),
                *map(_passed, (case.baseline, case.planned, case.reruns)),
            )
            for case in sorted(settlement.cases, key=lambda case: -case.fall())
            if case.reruns
        ]
    events = [f"damage in a rerun of {e.variant}: {e.damage[0].detail}" for e in reruns if e.damage]
    events += [f"no score in a rerun of {e.variant}: {e.reason}" for e in reruns if e.status != "scored"]
    cost = total_cost(cost for episode in reruns for cost in (episode.cost, episode.judge_cost))
    return [
        *first_of(columns(rows), _MOST_LISTED + 1),
        *(printable(" ".join(line.split())[:240]) for line in first_of(list(dict.fromkeys(events)), 10)),
        f"reruns: {len(reruns)}, cost {dollars(cost)}. They count for the gate, and in no figure above.",
        _SCOPE,
    ]


def _passed(tries: Sequence[Try]) -> str:
    return "{}/{}".format(*passes(tries))
