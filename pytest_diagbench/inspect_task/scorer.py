"""Our grader as one of Inspect's scorers."""

import anyio
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from pytest_diagbench.errors import UsageError
from pytest_diagbench.inspect_task.sandbox import EpisodeSandbox, current_episode
from pytest_diagbench.training.rollout import verdict_info


@scorer(metrics={"*": [mean(), stderr(cluster="case")]})
def verdict() -> Scorer:
    """Grade the sample's episode as it stands, whether or not the solver submitted."""

    async def score(state: TaskState, target: Target) -> Score:
        sandbox = current_episode()
        _require_a_fair_try(sandbox)
        # Inspect gives scoring half of --time-limit, which says nothing of how long grading takes.
        with anyio.CancelScope(shield=True):
            graded = await sandbox.verdict()
        episode, info = sandbox.episode, verdict_info(graded)
        causes = episode.submission.causes if episode.submission else ()
        value = {"passed": int(graded.passed), "score": graded.score, "damaged": int(bool(graded.damage))}
        return Score(
            value=value if graded.gain is None else value | {"gain": graded.gain},
            answer="; ".join(" ".join([cause.code, *cause.objects]) for cause in causes),
            explanation=info.pop("explanation"),
            metadata=info | {"steps": episode.tools.budget.steps_used, "submitted": episode.tools.finished},
        )

    return score


def _require_a_fair_try(sandbox: EpisodeSandbox) -> None:
    """A solver that kept our `submit` from its model is an error, and not the model's zero."""
    tools = sandbox.episode.tools
    ours = next(spec.description for spec in tools.specs if spec.name == "submit")
    offers = [
        [tool.description for tool in event.tools if tool.name == "submit"]
        for event in transcript().events
        if isinstance(event, ModelEvent)
    ]
    if offers and not tools.finished and [ours] not in offers:
        raise UsageError(
            "the solver did not offer the model the episode's tools, or has a `submit` of its own beside "
            "them. Keep `state.tools`; give an agent `tools=[episode_tools()], submit=False`; or give "
            "basic_agent `-S submit_name=finish`"
        )
