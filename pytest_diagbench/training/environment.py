"""`reset` and `step` in Gymnasium's convention, over the episodes that the benchmark runs."""

import asyncio
import copy
import os
import random
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from numbers import Integral
from typing import Any, Self, TypeVar

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import AccessLevel, Task
from pytest_diagbench.cases.server_choice import on_server, one_of_each
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.budget import ChosenLimits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.errors import DiagbenchError, UsageError
from pytest_diagbench.progress import Progress, silent
from pytest_diagbench.training.choice import CaseName, known_to_run, pool_of, require_terms, resolve
from pytest_diagbench.training.rollout import Rollout, RolloutThread, StepResult

T = TypeVar("T")
Start = tuple[str, dict[str, Any]]
_SEEDS = 10**9  # What --diag-seeds takes, so that pytest can replay any that is drawn.


class Environment:
    """A training environment that plays one episode at a time.

    Any thread or event loop may drive it, and calls are taken in order.
    """

    def __init__(
        self,
        cases: CaseName | Iterable[CaseName] = (),
        *,
        task: Task | None = None,
        tier: Tier = "full",
        max_steps: int | None = None,
        timeout: float | None = None,
        backend: str = "auto",
        access: AccessLevel = "full",
        server: str | Iterable[str] = (),
        ahead: bool = False,
        progress: Progress = silent,
    ) -> None:
        """`cases` are the folders or names that a seed picks from. With none, it is the corpus but outages.

        `max_steps` and `timeout` are by default 20 and 900, or an outage's own.
        The next episode's server is made ready while this one is played. With `ahead`, so is its fault.
        """
        require_terms(task, tier, backend, max_steps, timeout, access)
        self._builds = builds = one_of_each([server] if isinstance(server, str) else server)
        paths = [cases] if isinstance(cases, str | os.PathLike) else cases
        self._pool = pool_of([os.fspath(path) for path in paths])
        self._terms = Terms(tier, task, ChosenLimits(max_steps, timeout), access=access)
        cache = Cache.default()
        self._bench = Bench(
            lambda: choose_backend(backend, cache, progress, trusted=False, builds=builds), cache, progress
        )
        # No policy reaches the server of a capture, so that can do without a sandbox.
        self._capturing = Bench(
            lambda: choose_backend(backend, cache, progress, trusted=True, builds=builds), cache, progress
        )
        self._seeds = random.Random()
        self._ahead = ahead
        self._current: RolloutThread | None = None
        self._spare: RolloutThread | None = None
        self._closing: Future[None] | None = None
        # It takes the calls in order, whoever makes them.
        self._thread = ThreadPoolExecutor(1, "diagbench-environment")

    @property
    def cases(self) -> list[str]:
        """The names of the cases that a seed picks from."""
        return [case.name for case in self._pool]

    @property
    def episode(self) -> Episode:
        """The latest episode, with its `brief`, `transcript` and `verdict`."""
        if self._current is None:
            raise UsageError("there is no episode: call reset first")
        return self._current.rollout.episode

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The episode's tools, in the function format of Chat Completions."""
        return self.episode.tools.functions

    def reset(
        self, case: CaseName | None = None, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> Start:
        """Drop the episode under way and start another. The observation is its brief."""
        return self._later(lambda: self._reset(case, seed, options or {})).result()

    def step(self, action: object) -> StepResult:
        """Run one tool call. The last step has the reward: the score, -1 with damage, or NaN if we failed."""
        return self._later(lambda: self._step(action)).result()

    def close(self) -> None:
        """End the episodes and discard their servers."""
        self._close().result()

    async def areset(
        self, case: CaseName | None = None, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> Start:
        """Do as `reset` does, without blocking the event loop."""
        return await asyncio.wrap_future(self._later(lambda: self._reset(case, seed, options or {})))

    async def astep(self, action: object) -> StepResult:
        """Do as `step` does, without blocking the event loop."""
        return await asyncio.wrap_future(self._later(lambda: self._step(action)))

    async def aclose(self) -> None:
        """Do as `close` does, without blocking the event loop."""
        await asyncio.shield(asyncio.wrap_future(self._close()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    def _later(self, call: Callable[[], T]) -> Future[T]:
        if self._closing:
            raise UsageError("this environment is closed")
        return self._thread.submit(call)

    def _close(self) -> Future[None]:
        if self._closing is None:
            self._closing = self._thread.submit(self._end_episodes)
            self._thread.shutdown(wait=False)
        return self._closing

    def _end_episodes(self) -> None:
        for rollout in filter(None, [self._current, self._spare]):
            rollout.close()
        self._bench.expect(None)

    def _reset(self, name: CaseName | None, seed: int | None, options: Mapping[str, Any]) -> Start:
        if unknown := [key for key in options if key != "case"]:
            raise UsageError(f"reset has no option {unknown[0]!r}; its one option is 'case'")
        name = options.get("case") if name is None else name
        if not isinstance(name, str | os.PathLike | None):
            raise UsageError(f"a case is a name or a folder, not {name!r}; give a seed as reset(seed=...)")
        if seed is None:
            seed = self._seeds.randrange(_SEEDS)
            next_seed = copy.copy(self._seeds).randrange(_SEEDS)
        else:
            seed = next_seed = _checked_seed(seed)
            self._seeds.seed(seed)
        if self._current:
            self._current.close()
        self._current = None
        self._current = started = self._thread_for(self._resolve(name, seed), seed)
        # What goes wrong with a guess is for the reset that really asks for it to say.
        with suppress(DiagbenchError):
            following = self._resolve(name, next_seed)
            if self._ahead:
                self._prepare(following, next_seed, beside=started.plan[0])
            else:
                self.episode.expect(following)
        return self.episode.brief.prompt, started.rollout.info() | {"tools": self.tools}

    def _resolve(self, name: CaseName | None, seed: int) -> Case:
        pool = self._pool if name else known_to_run(self._pool, self._terms, self._builds)
        return on_server(resolve(pool, name, seed), self._builds)

    def _thread_for(self, case: Case, seed: int) -> RolloutThread:
        spare, self._spare = self._spare, None
        if spare and spare.plan == (case, seed) and not spare.failure:
            return spare
        if spare:
            spare.close()
        started = RolloutThread(case, seed, self._start)
        if started.failure:
            started.close()
            raise started.failure
        return started

    def _prepare(self, case: Case, seed: int, beside: Case) -> None:
        if not (case.spec.is_timed or beside.spec.is_timed):
            self._spare = RolloutThread(case, seed, self._start)

    def _start(self, case: Case, seed: int) -> Rollout:
        return Rollout(self._bench, self._capturing, case, seed, self._terms)

    def _step(self, action: object) -> StepResult:
        if self._current is None or self._current.rollout.over:
            raise UsageError("no episode is under way: call reset first")
        return self._current.step(action)


def _checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise UsageError(f"seed must be a whole number, 0 or more, not {seed!r}")
    return int(seed)
