"""The two controls: `noop` does nothing and passes no case, and `oracle` knows the answer and passes all."""

from dataclasses import replace

from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission, submission_of
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import Unsupported
from pytest_diagbench.grading.diagnosis import true_causes
from pytest_diagbench.grading.suspects import suspects_of


def noop(brief: Brief, tools: Tools) -> Submission:
    """Submit nothing."""
    return Submission()


def answer(case: Case) -> Submission:
    """Return the case's true causes, with its reference fix if it has one."""
    causes = true_causes(case.truth, suspects_of(case))
    if case.reference is None:
        return Submission(
            causes, case.truth.summary, outcome="escalated" if case.truth.has_fault else "no_fault"
        )
    fix = submission_of(case.reference, engine_of(case), causes, case.truth.summary)
    return replace(fix, outcome="resolved")


def oracle(case: Case) -> Agent:
    """Return an agent that submits the case's own answer."""
    if isinstance(case, UnprovenCase):
        raise Unsupported(
            "the case is unproven, so there is no reference fix or diagnosis for the oracle to give"
        )
    return lambda brief, tools: (
        answer(case) if brief.task == "repair" else replace(answer(case), outcome=None)
    )
