"""A sample's episode, as one of Inspect's sandboxes.

Inspect starts those before a sample's limits begin to count, keeps to `--max-sandboxes`, and ends them after
scoring. So neither a set-up nor a wait for the host is charged to the model.
"""

import asyncio
import functools
import logging
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from inspect_ai.util import SandboxEnvironment, sandbox, sandboxenv
from pydantic import BaseModel, ConfigDict

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.schema import AccessLevel, Task
from pytest_diagbench.cases.server_choice import on_server, parse_servers
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.budget import ChosenLimits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.errors import CaseError, DiagbenchError, UsageError
from pytest_diagbench.grading.verdict import Verdict
from pytest_diagbench.llm.tools import Observation

SANDBOX = "diagbench"
T = TypeVar("T")


class SandboxConfig(BaseModel):
    """The terms of a task's episodes, in a form that Inspect can store in its log."""

    model_config = ConfigDict(frozen=True)

    tier: Tier
    task: Task | None = None  # The log leaves a None out.
    max_steps: int | None = None
    timeout: float | None = None
    working_limit: int | None = None
    """The task's own, which is that of the case with the most time."""
    min_score: float
    backend: str
    access: AccessLevel = "full"
    servers: tuple[str, ...] = ()


@sandboxenv(name=SANDBOX)
class EpisodeSandbox(SandboxEnvironment):
    """One episode on a thread of its own, since a claim on the host belongs to the thread that made it."""

    def __init__(self, config: SandboxConfig, sample: Mapping[str, Any]) -> None:
        """Start nothing yet. `sample` is the sample's metadata."""
        super().__init__()
        builds = tuple(parse_servers(config.servers))
        case = on_server(variant(load_case(Path(sample["folder"])), sample["seed"]), builds)
        if case.digest != sample["case_hash"]:
            raise CaseError(f"{case.folder} has changed since the task was made; run the task again")
        terms = Terms(
            config.tier,
            config.task,
            ChosenLimits(config.max_steps, config.timeout),
            config.min_score,
            access=config.access,
        )
        # No model reaches the server of a capture, so that can do without a sandbox.
        live, capturing = (
            _bench(config.backend, Cache.default(), trusted, builds) for trusted in (False, True)
        )
        self.episode = Episode(live, case, terms, seed=sample["seed"], capturing=capturing)
        self.config = config
        self.calls = 0
        """The tool calls so far, with those that were refused."""
        self._thread = ThreadPoolExecutor(1, "diagbench-sample")
        self._idle_since = 0.0
        self._graded: Future[Verdict] | None = None
        self._released: Future[None] | None = None

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Observation:
        """Run a tool call. A failure of the harness is raised."""
        self.calls += 1
        return await _result(self._thread.submit(self._call, name, arguments))

    async def verdict(self) -> Verdict:
        """Grade the episode as it stands, once any call that a limit cut short has ended."""
        self._graded = self._graded or self._thread.submit(self.episode.grade)
        return await _result(self._graded)

    async def release(self) -> None:
        """Discard the server, after whatever the thread is doing. That happens even if this is cancelled."""
        await _result(self._release_later())

    def _release_later(self) -> Future[None]:
        if self._released is None:
            self._released = self._thread.submit(self._release)
            self._thread.shutdown(wait=False)
        return self._released

    def _release(self) -> None:
        with suppress(DiagbenchError):  # A server that is gone already has nothing left to release.
            self.episode.release()

    def _open(self) -> None:
        self.episode.open()
        self._idle_since = time.monotonic()

    def _call(self, name: str, arguments: Mapping[str, Any]) -> Observation:
        # Only Inspect can tell a model's thinking from a wait for its provider, so its limit times both.
        self.episode.tools.refund(time.monotonic() - self._idle_since)
        try:
            return self.episode.tools.call(name, arguments)
        finally:
            self._idle_since = time.monotonic()

    @classmethod
    async def sample_init(
        cls, task_name: str, config: Any, metadata: dict[str, str]
    ) -> dict[str, SandboxEnvironment]:
        """Break a server for the sample, or fetch its capture."""
        started = cls(config, metadata)
        try:
            await _result(started._thread.submit(started._open))
        except BaseException:
            started._release_later()  # Inspect cleans up only what it has been given.
            raise
        return {"default": started}

    @classmethod
    async def sample_cleanup(
        cls, task_name: str, config: Any, environments: dict[str, SandboxEnvironment], interrupted: bool
    ) -> None:
        """Release the sample's episode."""
        for environment in environments.values():
            await environment.as_type(cls).release()

    @classmethod
    def default_concurrency(cls) -> int:
        """Return the default of `--max-sandboxes`. A server is idle for as long as its model thinks."""
        return 2 * (os.cpu_count() or 1)

    @classmethod
    def config_deserialize(cls, config: dict[str, Any]) -> SandboxConfig:
        """Read the terms back from a log."""
        return SandboxConfig.model_validate(config)

    async def exec(self, *arguments: Any, **options: Any) -> NoReturn:
        """Refuse: whatever reaches the server must be counted and watched."""
        raise UsageError("this task has no sandbox for Inspect's own tools: use the episode's tool `shell`")

    async def read_file(self, *arguments: Any, **options: Any) -> NoReturn:
        """Refuse, as `exec` does."""
        await self.exec()

    async def write_file(self, *arguments: Any, **options: Any) -> NoReturn:
        """Refuse, as `exec` does."""
        await self.exec()


def current_episode() -> EpisodeSandbox:
    """Return the episode of the sample that is running."""
    try:
        return sandbox().as_type(EpisodeSandbox)
    except (ProcessLookupError, TypeError):
        raise UsageError(
            "this sample has no episode: that exists only while the task pytest_diagbench/diagbench runs, "
            "with no --sandbox option"
        ) from None


async def _result(future: Future[T]) -> T:
    """A cancelled wait leaves the work queued."""
    return await asyncio.shield(asyncio.wrap_future(future))


@functools.cache
def _bench(backend: str, cache: Cache, trusted: bool, builds: tuple[Build, ...]) -> Bench:
    progress: Callable[[str], None] = logging.getLogger(__package__).info
    return Bench(
        lambda: choose_backend(backend, cache, progress, trusted=trusted, builds=builds), cache, progress
    )
