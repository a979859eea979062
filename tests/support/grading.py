"""Whole episodes in one call, for tests of the grader."""

from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import Submission, script_for
from pytest_diagbench.grading.diagnosis import Cause
from tests.support.episodes import broken, episode_on


def pick(engine, value):
    """`value` is the same for both engines, or a dict with one for each."""
    return value[engine] if isinstance(value, dict) else value


def as_script(case, sql):
    return script_for(pick(case.spec.engine, sql), get_engine(case.spec.engine))


def play(bench, case, sql="", *, shell="", script="", workload="", causes=None):
    """The verdict on an agent that runs `sql` and then `shell` live, and by default diagnoses perfectly."""
    engine = case.spec.engine
    if causes is None:
        causes = tuple(Cause(cause.code, cause.objects) for cause in case.truth.causes)
    results = []

    def agent(brief, tools):
        if sql:
            results.append(tools.sql(pick(engine, sql)))
        if shell:
            results.append(tools.shell(pick(engine, shell)))
        return Submission(causes, "A report.", script, pick(engine, workload))

    with broken(bench, case) as fault:
        episode = episode_on(bench, fault, Terms(tier="none"))
        verdict = episode.run(agent)
    assert episode.submission.report, episode.transcript.ending
    assert not [result.text for result in results if result.is_error]
    return verdict


def kinds(verdict):
    return {damage.kind for damage in verdict.repair.damage}


def problems(verdict):
    return "\n".join(verdict.repair.problems)
