"""The tools of a model that writes a case: a scratch server, measuring files, and handing them in."""

import textwrap
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from pytest_diagbench.authoring.measuring import Measurements, fix_named
from pytest_diagbench.authoring.synthesis.draft import NAME_RULE, SETUP_FILE, SUMMARY_FILE, Draft, is_among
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
from pytest_diagbench.progress import Progress
from pytest_diagbench.results.reports.text import first_of

_REASON_LINES = 6
_REASON_WIDTH = 300


# One file that is handed in. A docstring here would go into the tool's schema.
class _File(Arguments):
    name: str
    content: str = Field(description="The whole file. Leave it empty to remove the file.")


class HandIn(Arguments):
    """Hand in files, which are then run on fresh servers. If all holds, your work is done.

    Otherwise you are told what went wrong. The files are kept, so next time send only those that change.
    """

    files: list[_File]


class TakeMeasurements(Arguments):
    """Measure your files without a proof: the workload's work and plan, and the figure to reach.

    Once there is a case.yaml, it measures under the fault too. It needs no ground truth and no fix.
    """

    files: list[_File] = Field(default=[], description="Any that change. They are kept, as by `submit`.")
    fix: str = Field(default="", description="A fix or wrong fix after which to measure too: `fixes/NAME`.")


_SHAPES: Mapping[str, type[Arguments]] = {
    "sql": Sql,
    "shell": Shell,
    "measure": TakeMeasurements,
    "submit": HandIn,
}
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
    case_of: Callable[[Draft], Case]
    """The case that unfinished files make, to be measured. Raises `CaseError` too."""
    is_summary_stale: bool = False
    """Whether the draft's summary was written for another set-up."""


class AuthorTools:
    """The `ToolHost` of a model that writes a case. `hidden` are this host's paths, which complaints omit."""

    specs: Sequence[ToolSpec] = SPECS

    def __init__(
        self, bench: Bench, task: WritingTask, limits: Limits, hidden: Sequence[str], tell: Progress
    ) -> None:
        self.budget = Budget(limits)
        self.transcript = Transcript()
        self.accepted: Draft | None = None
        self.complaints: list[str] = []
        self._bench = bench
        self._task = task
        self._hidden = hidden
        self._tell = tell
        self._draft = dict(task.draft)
        self._summarized_setup = None if task.is_summary_stale else task.draft.get(SETUP_FILE, b"")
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
                with self._on_fresh_servers():
                    return self._hand_in(call.files)
        if reason := self.budget.exhausted:
            return Observation(f"not run: you are {reason}", is_error=True)
        if isinstance(call, TakeMeasurements):
            with self._on_fresh_servers():
                return self._measure(call)
        if isinstance(call, Sql):
            return self._open().sql(call, self.seconds_left)
        assert isinstance(call, Shell)
        return self._open().shell(call, self.seconds_left)

    def _open(self) -> LiveServer:
        if self._console is None:
            self._console = LiveServer(self._stack.enter_context(self._bench.server(self._task.scratch)))
            self._stack.callback(self._console.close)
        return self._console

    @contextmanager
    def _on_fresh_servers(self) -> Iterator[None]:
        """The time that they take is not the model's."""
        self.close()  # A case that is measured in time would wait for the scratch server for ever.
        started = time.monotonic()
        try:
            yield
        finally:
            self.refund(time.monotonic() - started)

    def _measure(self, call: TakeMeasurements) -> Observation:
        blocks = []
        try:
            self._take(call.files)
            case = self._task.case_of(self._draft)
            for block in Measurements(self._bench, case).take(
                [fix_named(case, call.fix)] if call.fix else []
            ):
                blocks.append(block)
        except (CaseError, SqlError) as error:
            return Observation(self._without_paths("\n".join([*blocks, str(error)])), is_error=True)
        return Observation(self._without_paths("\n".join(blocks)))

    def _hand_in(self, files: Sequence[_File]) -> Observation:
        try:
            self._take(files)
            self._require_current_summary()
            self.accepted = self._task.verify(self._draft)
        except (CaseError, SqlError) as error:
            self.complaints.append(complaint := self._without_paths(str(error)))
            self._tell(f"attempt {len(self.complaints)} is refused:\n{_gist(complaint)}")
            return Observation(f"not accepted:\n{complaint}", is_error=True)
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
        if any(file.name == SUMMARY_FILE for file in files):
            self._summarized_setup = self._draft.get(SETUP_FILE, b"")

    def _require_current_summary(self) -> None:
        if SUMMARY_FILE in self._draft and self._draft.get(SETUP_FILE, b"") != self._summarized_setup:
            raise CaseError(
                f"{SETUP_FILE} has changed since {SUMMARY_FILE} was written. Submit {SUMMARY_FILE} again, "
                "true of the data as it is now. The other files are kept"
            )

    def _without_paths(self, text: str) -> str:
        for path in self._hidden:
            text = text.replace(path, "")
        return text


def _gist(complaint: str) -> str:
    """Return the start of a complaint, without the plans and locks that are indented below it."""
    lines = [line for line in complaint.splitlines() if line.strip() and not line.startswith("    ")]
    kept = [line for line in lines if not line.endswith(":")] or lines
    # By whole words, so that a secret is never cut to a part that redaction wouldn't know.
    short = [textwrap.shorten(line, _REASON_WIDTH, break_on_hyphens=False) for line in kept]
    return textwrap.indent("\n".join(first_of(short, _REASON_LINES)), "  ")
