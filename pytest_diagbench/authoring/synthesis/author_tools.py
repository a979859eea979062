"""The tools of a model that writes a case: a scratch server, and handing in files to be run."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from pytest_diagbench.authoring.synthesis.draft import NAME_RULE, Draft, is_among
from pytest_diagbench.cases.case import Case
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.budget import Budget, Limits
from pytest_diagbench.episode.events import ToolEvent
from pytest_diagbench.episode.tools.live_server import LiveServer
from pytest_diagbench.episode.tools.rendering import capped
from pytest_diagbench.episode.tools.schemas import Arguments, Shell, Sql, parse_arguments, spec_of
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import CaseError
from pytest_diagbench.llm.loop import LAST_TURNS
from pytest_diagbench.llm.tools import Observation, ToolSpec


# One file that is handed in. A docstring here would go into the tool's schema.
class _File(Arguments):
    name: str
    content: str = Field(description="The whole file. Leave it empty to remove the file.")


class HandIn(Arguments):
    """Hand in files, which are then run on fresh servers. If all holds, your work is done.

    Otherwise you are told what went wrong. The files are kept, so next time send only those that change.
    """

    files: list[_File]


_SHAPES: Mapping[str, type[Arguments]] = {"sql": Sql, "shell": Shell, "submit": HandIn}
SPECS = tuple(spec_of(name, shape) for name, shape in _SHAPES.items())


@dataclass(frozen=True)
class WritingTask:
    """One piece of writing that a model is asked for, and how it is verified."""

    stage: str
    prompt: str
    scratch: Case
    """Its healthy database is the one on the scratch server."""
    draft: Draft
    allowed: tuple[str, ...]
    verify: Callable[[Draft], Draft]
    """The files as they were proven. Raises `CaseError` with what is wrong."""


class AuthorTools:
    """The `ToolHost` of a model that writes a case. `hidden` are this host's paths, which complaints omit."""

    specs: Sequence[ToolSpec] = SPECS

    def __init__(self, bench: Bench, task: WritingTask, limits: Limits, hidden: Sequence[str]) -> None:
        self.budget = Budget(limits)
        self.transcript = Transcript()
        self.accepted: Draft | None = None
        self.complaints: list[str] = []
        self._bench = bench
        self._task = task
        self._hidden = hidden
        self._draft = dict(task.draft)
        self._late_attempts = 0
        self._stack = ExitStack()
        self._console: LiveServer | None = None

    @property
    def finished(self) -> bool:
        """Whether files have been accepted."""
        return self.accepted is not None

    @property
    def steps_left(self) -> int:
        """The tool calls that the model may still make."""
        return self.budget.steps_left

    @property
    def seconds_left(self) -> float:
        """The time that the model still has."""
        return self.budget.seconds_left

    def refund(self, seconds: float) -> None:
        """Give back time that the model spent waiting."""
        self.budget.refund(seconds)

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> Observation:
        """Run one tool call, and record it."""
        result = self._dispatch(name, arguments)
        self.budget.steps_used += 1
        text = capped(result.text).replace("\0", "\\0")
        if not self.finished:
            text += f"\n[{self.steps_left} steps left]"
        self.transcript.add(ToolEvent(name, arguments, text, result.is_error))
        return Observation(text, result.is_error)

    def close(self) -> None:
        """Discard the scratch server. The next call that needs one gets a fresh one."""
        self._console = None
        self._stack.close()

    def _dispatch(self, name: str, arguments: Mapping[str, Any] | str) -> Observation:
        if name not in _SHAPES:
            return Observation(f"there is no tool {name}; there are {', '.join(_SHAPES)}", is_error=True)
        call = parse_arguments(_SHAPES[name], arguments)
        if isinstance(call, str):
            return Observation(call, is_error=True)
        if isinstance(call, HandIn):
            self._late_attempts += not self.steps_left
            if self._late_attempts <= LAST_TURNS:
                return self._hand_in(call.files)
        if reason := self.budget.exhausted:
            return Observation(f"not run: you are {reason}", is_error=True)
        if isinstance(call, Sql):
            return self._open().sql(call, self.seconds_left)
        assert isinstance(call, Shell)
        return self._open().shell(call, self.seconds_left)

    def _open(self) -> LiveServer:
        if self._console is None:
            self._console = LiveServer(self._stack.enter_context(self._bench.server(self._task.scratch)))
            self._stack.callback(self._console.close)
        return self._console

    def _hand_in(self, files: Sequence[_File]) -> Observation:
        self.close()  # A case that is measured in time would wait for this server for ever.
        started = time.monotonic()
        try:
            self._take(files)
            self.accepted = self._task.verify(self._draft)
        except (CaseError, SqlError) as error:
            complaint = str(error)
            for path in self._hidden:
                complaint = complaint.replace(path, "")
            self.complaints.append(complaint)
            self._bench.progress(f"{self._task.scratch.name}: attempt {len(self.complaints)} is refused")
            return Observation(f"not accepted:\n{complaint}", is_error=True)
        finally:
            self.refund(time.monotonic() - started)
        return Observation("accepted")

    def _take(self, files: Sequence[_File]) -> None:
        allowed = self._task.allowed
        if wrong := [repr(file.name) for file in files if not is_among(file.name, allowed)]:
            raise CaseError(
                f"nothing was kept, since you can't write {', '.join(wrong)}. "
                f"The files are {', '.join(allowed)}. {NAME_RULE}."
            )
        for file in files:
            self._draft.pop(file.name, None)
            if file.content:
                self._draft[file.name] = file.content.encode(errors="replace")
