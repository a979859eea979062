"""The task: a sample for each case and seed."""

import math
import os
from collections.abc import Sequence

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.solver import TaskState
from inspect_ai.util import SandboxEnvironmentSpec

from pytest_diagbench.cases import schema
from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.cases.server_choice import one_of_each
from pytest_diagbench.cases.train_eval import split_of
from pytest_diagbench.cases.variants import parse_seeds, variant
from pytest_diagbench.episode.budget import ChosenLimits, limits_for
from pytest_diagbench.episode.judging import require_gradable
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.verdict import MIN_SCORE, SCORING_VERSION
from pytest_diagbench.inspect_task.sandbox import SANDBOX, SandboxConfig, current_episode
from pytest_diagbench.inspect_task.scorer import verdict
from pytest_diagbench.inspect_task.solvers import SPARE_CALLS, default_solver, episode_brief
from pytest_diagbench.training.choice import CaseName, distinct_cases, known_to_run, require_terms


@task
def diagbench(
    cases: CaseName | Sequence[CaseName] = (),
    tier: Tier = "full",
    seed: int | str | Sequence[int | str] = 0,
    task: schema.Task | None = None,
    max_steps: int | None = None,
    timeout: float | None = None,
    min_score: float = MIN_SCORE,
    backend: str = "auto",
    access: schema.AccessLevel = "full",
    server: str | Sequence[str] = (),
) -> Task:
    """Diagnose and repair faults of real PostgreSQL and MySQL servers.

    Args:
        cases: Folders, or names of cases. The default is the corpus, without its tuning.
        tier: The telemetry that is handed over: `none`, `partial` or `full`.
        seed: The variants of each case, such as `3`, `0-4` or `0,7`.
        task: `repair` or `rca`, in place of each case's own.
        max_steps: The tool calls that an episode may take. The default is 20, or an outage's own.
        timeout: The model's seconds for an episode, as the default of Inspect's working limit.
            The default is 900, or an outage's own.
        min_score: What it takes to pass.
        backend: Where the servers run.
        access: What the model may do on the server: `full`, `readonly` or `managed`.
        server: In place of an engine's default, such as `postgres@18`.
    """
    require_terms(task, tier, backend, max_steps, timeout, access)
    builds = one_of_each(_words(server))
    if not (isinstance(min_score, int | float) and 0 <= min_score <= 1):
        raise UsageError(f"min_score must be a number from 0 to 1, not {min_score!r}")
    seeds = parse_seeds(",".join(_words(seed)))
    chosen = known_to_run(_of_one_kind(_words(cases)), Terms(task=task, access=access), builds)
    samples = [_sample(case, one, task) for case in chosen for one in seeds]
    limits = [limits_for(case, ChosenLimits(max_steps, timeout)) for case in chosen]
    longest = max(one.seconds for one in limits)
    config = SandboxConfig(
        tier=tier,
        task=task,
        max_steps=max_steps,
        timeout=timeout,
        working_limit=math.ceil(longest) if math.isfinite(longest) else None,
        min_score=min_score,
        backend=backend,
        access=access,
        servers=tuple(build.name for build in builds),
    )
    return Task(
        dataset=MemoryDataset(samples, name="diagbench"),
        sandbox=SandboxEnvironmentSpec(SANDBOX, config),
        setup=episode_brief(),
        solver=default_solver(),
        scorer=verdict(),
        cleanup=_release,
        working_limit=config.working_limit,
        # Calls that Inspect finds malformed never reach the episode, and cost no step.
        turn_limit=2 * (max(one.steps for one in limits) + SPARE_CALLS),
        continue_on_fail=True,
        version=SCORING_VERSION,
    )


def _of_one_kind(paths: Sequence[str]) -> list[Case]:
    """Inspect's metrics are over all of a task's samples, and tuning shares none with the other tasks."""
    cases = distinct_cases(paths)
    others = [case for case in cases if case.spec.task != "tune"]
    if paths and 0 < len(others) < len(cases):
        tuning = next(case for case in cases if case.spec.task == "tune")
        raise UsageError(
            f"{tuning.name} is a case of tuning and {others[0].name} is not, and the two kinds share no "
            "metric: evaluate each apart, as with -T cases=oncall/tuning and -T cases=oncall/outages"
        )
    return others or cases


def _words(value: object) -> list[str]:
    """Inspect reads `-T` as YAML, and splits it at commas: so a value may be a number or a list."""
    values = value if isinstance(value, list | tuple | range) else [value]
    return [os.fspath(one) if isinstance(one, os.PathLike) else str(one) for one in values]


def _sample(written: Case, seed: int, task: schema.Task | None) -> Sample:
    require_gradable(written, task, None, "There is none under Inspect: use -T task=repair")
    case = variant(written, seed)
    return Sample(
        id=f"{case.name}-seed{seed}" if seed else case.name,
        input=case.spec.ticket,
        target=case.truth.summary,
        metadata={
            "case": case.name,
            "seed": seed,
            "folder": str(case.folder.resolve()),
            "case_hash": case.digest,
            "engine": case.spec.engine,
            "task": task_of(case, task),
            "category": case.spec.category,
            "difficulty": case.spec.difficulty,
            "unproven": case.spec.unproven,
            "split": split_of(case),
        },
    )


async def _release(state: TaskState) -> None:
    """With --no-sandbox-cleanup too, since an episode that is kept would hold the host's lock."""
    await current_episode().release()
