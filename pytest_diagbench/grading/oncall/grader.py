"""The grader of an application: what works again, what the repair broke, and what it used."""

from collections.abc import Iterator

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.schema import DamageKind
from pytest_diagbench.engines import engine_of
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Check, Damage, Findings, Measure
from pytest_diagbench.grading.oncall.record import ServiceBaseline, ServiceEvidence, Trouble, TroubleKind
from pytest_diagbench.workload.services.checkup import bar_of

FULL_RECOVERY = 0.8
_MOST_OF_A_KIND = 3
_DAMAGE: dict[TroubleKind, DamageKind] = {
    "interrupted": "outage",
    "failing": "outage",
    "job": "job",
    "restart": "server",
    "invariant": "invariant",
}
NOT_ESCALATED = "part of this can't be repaired here, and the outcome is not `escalated`"


def grade_service(evidence: Evidence) -> Findings:
    """Find what is still broken, what the repair broke, and the budgets that it passed."""
    case, service, baseline = evidence.case, evidence.service, evidence.baseline.service
    if not (service and baseline and isinstance(case, Outage)):
        return Findings()
    problems = [one.detail for one in _first_few(service.unmended)]
    problems += [NOT_ESCALATED] * (service.needs_escalation and not service.has_escalated)
    budgets = list(_budgets(case, service))
    harms = [Damage(_DAMAGE[one.kind], one.detail) for one in _first_few(service.harms)]
    harms += [
        Damage("budget", f"the repair used {one.found} of the {one.name}, which allows {one.wanted}")
        for one in budgets
        if not one.held
    ]
    unit = engine_of(case).meter.unit
    return Findings(
        problems=tuple(dict.fromkeys(problems)),
        damage=tuple(harms),
        measures=tuple(_measures(service, baseline, unit)),
        checks=(*_checks(case, service, baseline, unit), *budgets),
    )


def service_score(case: Outage, service: ServiceEvidence, baseline: ServiceBaseline) -> float:
    """Return the recovery of a harmless repair that falls short: up to half, by the share that it mended."""
    broken = {
        one.name
        for one in baseline.broken
        if one.is_plain and one.kind != "interrupted" and one.name not in case.outage.beyond_repair
    }
    mended = broken - {one.name for one in service.unmended}
    return round(FULL_RECOVERY / 2 * len(mended) / len(broken), 6) if broken else 0.0


def _first_few(troubles: list[Trouble]) -> Iterator[Trouble]:
    """A server that is down fails every endpoint and job."""
    for index, one in enumerate(troubles):
        if (
            one.kind == "invariant"
            or sum(other.kind == one.kind for other in troubles[:index]) < _MOST_OF_A_KIND
        ):
            yield one


def _budgets(case: Outage, service: ServiceEvidence) -> Iterator[Check]:
    for name, most in case.outage.budgets:
        if most is not None:
            used = service.used[name]
            shown = (f"{n:.1f} s" if name == "waiting" else f"{n / 1e6:,.1f} MB" for n in (used, most))
            yield Check("kept", f"{name} budget", used <= most, *shown)


def _measures(service: ServiceEvidence, baseline: ServiceBaseline, unit: str) -> Iterator[Measure]:
    slow = (one.name for one in (*baseline.broken, *service.troubles) if one.kind == "slow")
    for name in list(dict.fromkeys(slow))[: 2 * _MOST_OF_A_KIND]:
        faulty, now = baseline.faulty_work.get(name), service.state.next_day.endpoints.work.get(name)
        yield Measure(name, unit, baseline.work[name], faulty, now)


def _checks(case: Outage, service: ServiceEvidence, baseline: ServiceBaseline, unit: str) -> Iterator[Check]:
    day, application = service.state.next_day, case.application
    details = {one.name: one.detail for one in reversed(service.troubles)}

    def check(name: str, found: str, wanted: str) -> Check:
        is_asked = name not in case.outage.beyond_repair
        return Check(
            "recovery", name, name not in details, details.get(name, found), wanted if is_asked else "nothing"
        )

    if day.restart_failure:
        yield Check("recovery", "restart", False, day.restart_failure, "a server that starts")
        return
    for name in application.endpoints:
        work, bar = day.endpoints.work.get(name), f"at most {bar_of(baseline.work.get(name, 0)):,.0f} {unit}"
        found = day.endpoints.failing.get(name) or ("no error" if work is None else f"{work:,.0f}")
        yield check(name, found, bar if name in baseline.work else "no error")
    yield from (check(name, day.failed_jobs.get(name, "no error"), "no error") for name in application.jobs)
    yield from (check(one.name, str(one), "no row") for one in day.invariants)
