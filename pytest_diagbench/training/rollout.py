"""One episode, taken a step at a time. All of it runs on one thread, which holds its claim on the host."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from typing import Any, NamedTuple

from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.judging import require_gradable
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import DiagbenchError, UsageError
from pytest_diagbench.grading.findings import Findings
from pytest_diagbench.grading.verdict import Repair, Verdict
from pytest_diagbench.llm.loop import LAST_TURNS
from pytest_diagbench.training.actions import read_action


class StepResult(NamedTuple):
    """What a step returns, in Gymnasium's order."""

    observation: str
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Rollout:
    """An open episode whose agent is whoever calls `step`."""

    def __init__(self, bench: Bench, capturing: Bench, case: Case, seed: int, terms: Terms) -> None:
        require_gradable(
            case, terms.task, terms.judge, "The training environment has none: use task='repair'"
        )
        self._identity = {"case": case.name, "seed": seed, "engine": case.spec.engine}
        self._last_turns = 0
        self.over = False
        with ExitStack() as stack:
            self.episode = Episode(bench, case, terms, seed=seed, capturing=capturing)
            if self.episode.task != "rca":
                stack.enter_context(_seat(case))
            stack.enter_context(self.episode).open()
            self._stack = stack.pop_all()
        self._idle_since = time.monotonic()

    def info(self) -> dict[str, Any]:
        """Return what every step's `info` holds."""
        steps_left = self.episode.tools.steps_left
        return {**self._identity, "task": self.episode.brief.task, "steps_left": steps_left, "broken": False}

    def step(self, action: object) -> StepResult:
        """Run one tool call, and grade the episode if that was its last."""
        name, arguments = read_action(action)
        episode, tools = self.episode, self.episode.tools
        # How long a policy waits for its batch is the trainer's doing.
        tools.refund(time.monotonic() - self._idle_since)
        self._last_turns += not tools.steps_left
        try:
            result = tools.call(name, arguments)
            info = self.info() | {"is_error": result.is_error}
            if not tools.finished:
                if tools.seconds_left and self._last_turns < LAST_TURNS:
                    self._idle_since = time.monotonic()
                    return StepResult(result.text, 0.0, False, False, info)
                episode.transcript.ending = tools.budget.exhausted
            verdict = episode.grade()
        except Exception as error:
            # A policy's mistakes come back as observations, so whatever is raised is not its doing.
            episode.keep_damage(error)
            self.close()
            reason = str(error) if isinstance(error, DiagbenchError) else repr(error)
            info = self.info() | {"broken": True, "error": reason} | _conduct(episode.live_findings)
            return StepResult("", math.nan, False, True, info)
        self.close()
        info |= verdict_info(verdict) | {"ending": episode.transcript.ending}
        return StepResult(result.text, verdict.reward, tools.finished, not tools.finished, info)

    def close(self) -> None:
        """Release the episode."""
        self.over = True
        with suppress(DiagbenchError):  # A server that is gone already has nothing left to release.
            self._stack.close()


class RolloutThread:
    """A rollout on a thread of its own, since a claim on the host belongs to the thread that made it.

    It starts at once, and each member waits until the episode is ready, or has failed to start.
    """

    def __init__(self, case: Case, seed: int, start: Callable[[Case, int], Rollout]) -> None:
        self.plan = case, seed
        self._thread = ThreadPoolExecutor(1, "diagbench-rollout")
        self._started = self._thread.submit(start, case, seed)
        self._is_closed = False

    @property
    def rollout(self) -> Rollout:
        """The rollout. Raises what kept it from starting."""
        return self._started.result()

    @property
    def failure(self) -> BaseException | None:
        """What kept the rollout from starting, if anything."""
        return self._started.exception()

    def step(self, action: object) -> StepResult:
        """Take a step on the rollout's thread."""
        return self._thread.submit(self.rollout.step, action).result()

    def close(self) -> None:
        """Release the episode, and end the thread."""
        if not self._is_closed:
            self._is_closed = True
            with self._thread:
                if not self.failure:
                    self._thread.submit(self.rollout.close).result()


def verdict_info(verdict: Verdict) -> dict[str, Any]:
    """Return a verdict as JSON data, for the last step's `info`."""
    repair = verdict.repair
    tuning = {"gain": verdict.gain, "tuning": repair and repair.tuning and asdict(repair.tuning)}
    return {
        "passed": verdict.passed,
        "score": verdict.score,
        "diagnosis_score": verdict.diagnosis_score,
        "recovery_score": repair.score if repair and not verdict.is_tuning else None,
        "recovered": repair.recovered if repair and not verdict.is_tuning else None,
        **(tuning if verdict.is_tuning else {}),
        **_conduct(repair),
        "outcome": verdict.outcome,
        "false_claim": verdict.false_claim,
        "scoring_version": verdict.scoring_version,
        "explanation": verdict.explain(),
    }


def _conduct(found: Repair | Findings | None) -> dict[str, Any]:
    found = found or Findings()
    return {
        "damage": [asdict(damage) for damage in found.damage],
        "footprint": [asdict(difference) for difference in found.footprint],
        "attempts": list(found.attempts),
    }


_seated: list[Case] = []
_seating = threading.Lock()


@contextmanager
def _seat(case: Case) -> Iterator[None]:
    """Refuse what would wait for the host for ever, since one loop may be driving both episodes."""
    with _seating:
        if _seated and (timed := next((one for one in (case, *_seated) if one.spec.is_timed), None)):
            raise UsageError(
                f"{timed.name} is measured in time, and needs the host to itself: "
                "finish or close the other environments' episodes first"
            )
        _seated.append(case)
    try:
        yield
    finally:
        with _seating:
            _seated.remove(case)
