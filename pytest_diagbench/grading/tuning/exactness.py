"""Whether a tuned server still returns what an untouched one would."""

from collections.abc import Collection, Iterator, Mapping

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.requests import bound
from pytest_diagbench.grading.oncall.invariants import check_invariants
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.arrivals import values_for, with_outliers
from pytest_diagbench.workload.ties import with_ties

_DRAWN, _LOWEST = 4, 8
# A result may depend on the time, which has moved on between the two servers.
_TRIES = 3


def disagreements(running: RunningApplication, pairs: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """Return, by name, how each pair of queries that should agree doesn't."""
    queries = {}
    for name, (one, other) in ((name, [sql.rstrip("; \n") for sql in pair]) for name, pair in pairs.items()):
        queries[name] = f"(({one}\n) EXCEPT ALL ({other}\n)) UNION ALL (({other}\n) EXCEPT ALL ({one}\n))"
    return {one.name: str(one) for one in check_invariants(running, queries) if not one.holds}


def differing_endpoints(
    case: Outage, names: Collection[str], graded: Server, control: Server
) -> Iterator[str]:
    """Yield how each of some reading endpoints differs from a `control` that has the same rows.

    They are tried at unseen values, and at the lowest of their ranges, where the operations have written.
    """
    for name in names:
        endpoint = case.application.endpoints[name]
        lowest = [
            {key: min(low + n, high) for key, (low, high) in endpoint.params.items()} for n in range(_LOWEST)
        ]
        drawn = with_outliers(values_for(name, endpoint, "exactness", _DRAWN), endpoint)
        for sql in dict.fromkeys(bound(endpoint.sql, params, "example") for params in (*lowest, *drawn)):
            workload = Workload.of(case, Source(name, sql))
            if all(found := _difference(workload, graded, control) for _ in range(_TRIES)):
                yield f"{name} is no longer exact: for {' '.join(sql.split())[:150]}, {found}"
                break


def _difference(workload: Workload, graded: Server, control: Server) -> str | None:
    expected, actual = run_pass(control, workload), run_pass(graded, workload)
    if expected.error or actual.error:
        return None if expected.error else actual.failure
    found = difference(expected.results, actual.results)
    return found and difference(with_ties(control, workload, expected.results), actual.results)
