"""Finding the results that depend on an order which a view, a routine or a subquery leaves open."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_diagbench.grading.meaning.comparison import leave_to_chance
from pytest_diagbench.grading.meaning.probes import Side, shuffled_workload
from pytest_diagbench.workload.reach import Reach
from pytest_diagbench.workload.results import ResultSet, Ties, difference
from pytest_diagbench.workload.script import run_pass

# An open choice between two rows goes unseen once in 2 ** _PASSES.
_PASSES = 10


def with_open_results(side: Side, results: Sequence[ResultSet]) -> tuple[ResultSet, ...]:
    """Return a sound server's `results`, with only the number of rows owed where a plan decides the rest.

    Code that a repair restates is compared on a control server all the same. This spoils the server's code.
    """
    found, workload = list(results), shuffled_workload(side)
    has_open_code = leave_to_chance(side, Reach(side.text, side.programs))
    for _ in range(_PASSES if results and (has_open_code or workload != side.workload) else 0):
        run = run_pass(side.server, workload)
        if run.error or len(run.results) != len(found):
            break
        for at, (want, got) in enumerate(zip(results, run.results, strict=True)):
            if difference([want], [got]):
                found[at] = replace(want, ties=Ties(((want.count, None),)))
    return tuple(found)
