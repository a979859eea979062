"""The two controls: `noop` does nothing and passes no case, and `oracle` knows the answer and passes all."""

import time
from dataclasses import replace

from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.schema import AccessLevel
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission, managed_submission_of, submission_of
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import Unsupported
from pytest_diagbench.grading.diagnosis import true_causes
from pytest_diagbench.grading.suspects import suspects_of

CONTROL_OPTIONS = {"wait": r"\d{1,5}"}
"""`wait` is the seconds for which a control does nothing first, as if it were thinking."""
_POLL_SECONDS = 0.1


def noop(brief: Brief, tools: Tools) -> Submission:
    """Submit nothing."""
    _wait(brief, tools)
    return Submission()


def answer(case: Case, access: AccessLevel = "full") -> Submission:
    """Return the case's true causes, with its fix for that level of access if it has one."""
    causes = true_causes(case.truth, suspects_of(case))
    if case.reference is None:
        return Submission(
            causes, case.truth.summary, outcome="escalated" if case.truth.has_fault else "no_fault"
        )
    managed = case.managed_fix if access == "managed" else None
    fix = managed_submission_of(managed) if managed else submission_of(case.reference, engine_of(case))
    is_whole = not (isinstance(case, Outage) and case.outage.expect)
    return replace(
        fix, causes=causes, report=case.truth.summary, outcome="resolved" if is_whole else "escalated"
    )


def oracle(case: Case) -> Agent:
    """Return an agent that submits the case's own answer."""
    if isinstance(case, UnprovenCase):
        raise Unsupported(
            "the case is unproven, so there is no reference fix or diagnosis for the oracle to give"
        )

    def agent(brief: Brief, tools: Tools) -> Submission:
        _wait(brief, tools)
        return answer(case, brief.access) if brief.task != "rca" else replace(answer(case), outcome=None)

    return agent


def _wait(brief: Brief, tools: Tools) -> None:
    until = time.monotonic() + int(brief.options.get("wait", 0))
    while time.monotonic() < until and tools.seconds_left:
        time.sleep(_POLL_SECONDS)
