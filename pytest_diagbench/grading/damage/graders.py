"""The graders that find what a repair harmed."""

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage, Findings

_SESSION_HARMS = {"ended": "session {} was ended", "cancelled": "the statement of session {} was cancelled"}


def grade_disruption(evidence: Evidence) -> Findings:
    """Find a restart, and sessions that should have been spared."""
    return Findings(damage=disruption_damage(evidence.case, evidence.disruption))


def disruption_damage(case: Case, disruption: Disruption) -> tuple[Damage, ...]:
    """Return the damage in a disruption. A restart that the case allows may take the sessions with it."""
    restart = [Damage("restart", "the server was restarted or stopped")] if disruption.restarted else []
    harmed = () if restart and "restart" in case.spec.allow else disruption.sessions
    return (*restart, *(Damage("session", _SESSION_HARMS[harm].format(name)) for name, harm in harmed))


def grade_behavior(evidence: Evidence) -> Findings:
    """Find tables and jobs that do what no sound server's do."""
    return Findings(damage=evidence.behavior)


def grade_kept_checks(evidence: Evidence) -> Findings:
    """Find the case's kept checks that no longer hold."""
    failing = {tried.check.name: tried.failure for tried in evidence.kept_checks if tried.failure}
    return Findings(
        damage=tuple(Damage("check", f'"{name}" no longer holds: {what}') for name, what in failing.items()),
        checks=tuple(tried.check for tried in evidence.kept_checks),
    )


def grade_state(evidence: Evidence) -> Findings:
    """Find harm to objects, rows and logs, and list all that changed among them."""
    case, baseline = evidence.case, evidence.baseline
    if evidence.state is None:
        lost = Damage("server", f"the server can no longer be inspected: {evidence.inspection_error}")
        # Only without a reference fix is there no known way to make a faulty server readable.
        could_be = evidence.is_repaired or baseline.faulty or baseline.started or case.reference
        return Findings(damage=(lost,) if could_be else ())
    sessions = (step.sql for step in case.spec.fault if step.sql and step.session in case.spec.keep.sessions)
    known_sql = [case.workload.text, *sessions, *(stream.sql for stream in case.spec.traffic)]
    comparison = StateComparison(
        evidence.state,
        baseline,
        case.truth,
        repaired=evidence.is_repaired,
        application_sql="\n".join(known_sql),
        listed_fixes=evidence.listed_fixes,
        objective=case.outage.objective if isinstance(case, TuningCase) else None,
    )
    return Findings(damage=tuple(comparison.damage()), footprint=tuple(comparison.footprint()))
