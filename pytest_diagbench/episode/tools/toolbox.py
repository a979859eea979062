"""The tools of one episode. Every agent acts through them, so budgets and the transcript live here."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Protocol

from pytest_diagbench.cases.files import suggest
from pytest_diagbench.cases.schema import AccessLevel
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Budget, OutOfBudget
from pytest_diagbench.episode.events import ToolEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.live_server import LiveServer, ToolResult
from pytest_diagbench.episode.tools.rendering import capped
from pytest_diagbench.episode.tools.schemas import (
    Arguments,
    Diagnose,
    GaugeCost,
    ManageServer,
    ReadTelemetry,
    RunWorkload,
    SearchTelemetry,
    Shell,
    Sql,
    Submit,
    SubmitOnCall,
    SubmitSql,
    SubmitSqlOnCall,
    SubmitSqlTuning,
    SubmitTuning,
    TryEndpoints,
    parse_arguments,
    spec_of,
)
from pytest_diagbench.episode.tools.statement_log import StatementLog
from pytest_diagbench.episode.tools.telemetry_search import TelemetryFiles
from pytest_diagbench.episode.tools.workload_runner import WorkloadRunner
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.llm.tools import ToolSpec

_WARN_AT_STEPS = 3
_MOST_REFUSALS_RECORDED = 100
FREE_REFUSALS = 10
"""How many refused submissions cost no step. Later ones do, so that a loop of them ends."""
NEW_TICKET = "[new ticket]"
_OVER = "the episode is over"

# An advisor has no `run_workload`, since a workload writes.
_LIVE: Mapping[AccessLevel, Mapping[str, type[Arguments]]] = {
    "full": {"sql": Sql, "shell": Shell, "run_workload": RunWorkload},
    "readonly": {"sql": Sql},
    "managed": {"sql": Sql, "manage_server": ManageServer, "run_workload": RunWorkload},
}
_ON_CALL: Mapping[type[Arguments], type[Arguments]] = {
    RunWorkload: TryEndpoints,
    SubmitSql: SubmitSqlOnCall,
    Submit: SubmitOnCall,
}
_TUNING: Mapping[type[Arguments], type[Arguments]] = {
    RunWorkload: GaugeCost,
    SubmitSql: SubmitSqlTuning,
    Submit: SubmitTuning,
}


def _shapes(
    *, live: bool, telemetry: bool, access: AccessLevel, on_call: bool, tuning: bool
) -> dict[str, type[Arguments]]:
    shapes = dict(_LIVE[access]) if live else {}
    if telemetry:
        shapes |= {"read_telemetry": ReadTelemetry, "search_telemetry": SearchTelemetry}
    shapes["submit"] = Diagnose if not live else SubmitSql if access == "managed" else Submit
    own = _TUNING if tuning else _ON_CALL if on_call else {}
    return {name: own.get(shape, shape) for name, shape in shapes.items()}


def tool_specs(
    *, live: bool, telemetry: bool, access: AccessLevel = "full", on_call: bool = False, tuning: bool = False
) -> list[ToolSpec]:
    """Describe the tools of an episode with or without a server, and with or without telemetry."""
    shapes = _shapes(live=live, telemetry=telemetry, access=access, on_call=on_call, tuning=tuning)
    return [spec_of(name, shape) for name, shape in shapes.items()]


def as_news(tickets: Sequence[str]) -> str:
    """Return tickets as they follow a call's result."""
    return "".join(f"\n\n{NEW_TICKET} {ticket}" for ticket in tickets)


class Desk(Protocol):
    """What the tools need of an episode on call, where things happen while the agent works."""

    def tickets(self) -> Sequence[str]:
        """Return the tickets that have come in since the brief."""

    def hold_back(self) -> str | None:
        """Return why the agent can't submit yet, if it can't."""

    def files(self) -> Mapping[str, str]:
        """Return the telemetry's files that keep changing, as they are now."""

    def run(self, call: RunWorkload) -> ToolResult:
        """Carry out a call of `run_workload`."""


class Tools:
    """A `ToolHost` for models, with a method a tool for agents that are code."""

    def __init__(
        self,
        brief: Brief,
        live: LiveServer | None,
        transcript: Transcript,
        runner: WorkloadRunner | None = None,
        desk: Desk | None = None,
    ) -> None:
        self.transcript = transcript
        self.submission: Submission | None = None
        self.failure: HarnessError | None = None
        """A fault of ours during a call. It is kept, since an agent may swallow the exception."""
        self.budget = Budget(brief.limits)
        self._catalogue = brief.catalogue
        self._lock = threading.Lock()
        self._live = live
        self._statements = StatementLog(transcript)
        self._closed = False
        self._refusals = 0
        self._refused_submissions = 0
        self._desk = desk
        self._tickets_told = 0
        captured = TelemetryFiles(brief.telemetry)

        def files() -> TelemetryFiles:
            return TelemetryFiles({**brief.telemetry, **desk.files()}) if desk else captured

        runs: dict[str, Callable[[Any], ToolResult]] = {
            "read_telemetry": lambda call: files().read(call),
            "search_telemetry": lambda call: files().search(call),
            "submit": self._submit,
        }
        if live:
            runs["sql"] = lambda call: live.sql(call, self.budget.seconds_left)
            runs["shell"] = lambda call: live.shell(call, self.budget.seconds_left)
            runs["manage_server"] = live.manage
        if gauge := desk or runner:
            runs["run_workload"] = gauge.run
        shapes = _shapes(
            live=live is not None,
            telemetry=bool(brief.telemetry),
            access=brief.access,
            on_call=desk is not None,
            tuning=brief.task == "tune",
        )
        self._tools = {name: (shape, runs[name]) for name, shape in shapes.items() if name in runs}
        transcript.tools = self.functions

    @property
    def specs(self) -> Sequence[ToolSpec]:
        """This episode's tools, each with its description and JSON Schema."""
        return [spec_of(name, arguments) for name, (arguments, _) in self._tools.items()]

    @property
    def functions(self) -> list[dict[str, Any]]:
        """`specs` in the function format of Chat Completions."""
        return [spec.as_function() for spec in self.specs]

    @property
    def finished(self) -> bool:
        """Whether a submission has been accepted."""
        return self.submission is not None

    @property
    def steps_left(self) -> int:
        """The tool calls that remain."""
        return self.budget.steps_left

    @property
    def seconds_left(self) -> float:
        """The time that remains."""
        return 0.0 if self._closed else self.budget.seconds_left

    @property
    def tickets(self) -> tuple[str, ...]:
        """On call, the tickets that have come in since the brief. Reading them costs no step."""
        return tuple(self._desk.tickets()) if self._desk else ()

    def refund(self, seconds: float) -> None:
        """Give back time that was lost through no fault of the agent's, as to a provider's failure."""
        self.budget.refund(seconds)

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> ToolResult:
        """Run a model's tool call. Its mistakes, and a spent budget, come back as error results."""
        with self._lock:
            if self._closed:
                return ToolResult(f"not run: {_OVER}", is_error=True)
            result = self._dispatch(name, arguments)
            text = capped(result.text).replace("\0", "\\0") + as_news(
                new := self.tickets[self._tickets_told :]
            )
            self._tickets_told += len(new)
            if not self.finished and self.steps_left <= _WARN_AT_STEPS:
                text += f"\n[{self.steps_left} steps left{'' if self.steps_left else ': call submit now'}]"
            shown = arguments if isinstance(arguments, str) else dict(arguments)
            # Refusals cost nothing, so an agent that loops could fill our memory with them.
            if self._refusals <= _MOST_REFUSALS_RECORDED or not result.is_error:
                self.transcript.add(ToolEvent(name, shown, text, result.is_error))
            return replace(result, text=text)

    def _dispatch(self, name: str, arguments: Mapping[str, Any] | str) -> ToolResult:
        if self.finished:
            self._refusals += 1
            return ToolResult("you have already submitted", is_error=True)
        if name != "submit" and (reason := self.budget.exhausted):
            self._refusals += 1
            return ToolResult(f"not run: you are {reason}, and only submit is left", is_error=True)
        result = self._run(name, arguments)
        if name == "submit" and not self.finished and self._refused_submissions < FREE_REFUSALS:
            self._refused_submissions += 1
        elif not self.finished and self.steps_left:
            self.budget.steps_used += 1
        elif not self.finished:
            self._refusals += 1
        return result

    def _run(self, name: str, arguments: Mapping[str, Any] | str) -> ToolResult:
        if name not in self._tools:
            return ToolResult(f"there is no tool {name}; there are {', '.join(self._tools)}", is_error=True)
        shape, run = self._tools[name]
        call = parse_arguments(shape, arguments)
        if isinstance(call, str):
            return ToolResult(call, is_error=True)
        try:
            with self._live.step(name) if self._live else nullcontext():
                return run(call)
        except Exception as error:
            self.failure = HarnessError(f"the tool {name} failed: {error!r}")
            raise self.failure from error

    def _submit(self, call: Diagnose | SubmitSqlTuning) -> ToolResult:
        claims = call.causes if isinstance(call, Diagnose) else []
        codes = [claim.code.strip().lower() for claim in claims]
        unknown = [f"{c}{suggest(c, list(self._catalogue))}" for c in codes if c not in self._catalogue]
        # With nothing left to spend, a submission with a wrong code is better than none.
        if unknown and not self.budget.exhausted:
            return ToolResult(f"not submitted: the catalogue has no {', '.join(unknown)}", is_error=True)
        repair = call.model_dump(include={"script", "sql", "workload"})
        causes = tuple(claim.cause() for claim in claims)
        submission = Submission(causes, call.report, outcome=call.outcome, **repair)
        if submission.has_script and submission.has_sql:
            return ToolResult(
                "not submitted: give the repair as `sql` or as `script`, not both", is_error=True
            )
        if self._desk and not self.budget.exhausted and (reason := self._desk.hold_back()):
            return ToolResult(f"not submitted: {reason}", is_error=True)
        self.submission = submission
        self.budget.mark_answered()
        return ToolResult("submitted")

    def sql(self, sql: str, *, connection: str | None = None, account: str | None = None) -> ToolResult:
        """Run SQL on the live server. Like the other tools' methods, it may raise `OutOfBudget`."""
        return self._spend("sql", sql=sql, connection=connection, account=account)

    def shell(self, command: str) -> ToolResult:
        """Run bash beside the live server."""
        return self._spend("shell", command=command)

    def manage_server(
        self, action: str, name: str = "", value: str = "", *, replica: bool = False
    ) -> ToolResult:
        """Use the console of the access `managed`."""
        return self._spend("manage_server", action=action, name=name, value=value, replica=replica)

    def run_workload(self, workload: str | None = None) -> ToolResult:
        """Measure the workload, or a rewrite of it, as the grader does."""
        return self._spend("run_workload", workload=workload)

    def read_telemetry(self, file: str, start_line: int = 1) -> ToolResult:
        """Read a page of a telemetry file."""
        return self._spend("read_telemetry", file=file, start_line=start_line)

    def search_telemetry(self, text: str, file: str | None = None) -> ToolResult:
        """Find the lines of the telemetry that hold `text`."""
        return self._spend("search_telemetry", text=text, file=file)

    def submit(self, causes: Sequence[Mapping[str, Any]] = (), report: str = "", **repair: str) -> ToolResult:
        """Hand in a diagnosis, with any `script` or `sql`, `workload` and `outcome`, and see if it counts."""
        return self.call("submit", {"causes": causes, "report": report, **repair})

    def _spend(self, name: str, /, **arguments: Any) -> ToolResult:
        if reason := _OVER if self._closed else self.budget.exhausted:
            raise OutOfBudget(reason)
        return self.call(name, {key: value for key, value in arguments.items() if value is not None})

    def database_url(self, *, replica: bool = False) -> str | None:
        """Return a URL with the agent's account for its own driver, until the episode ends.

        None if there is no server, or no `replica` where that is asked for. Each statement that goes through
        it is added to the transcript.
        """
        with self._lock:
            if self._closed:
                raise OutOfBudget(_OVER)
            try:
                return self._live.database_url(self._statements, replica=replica) if self._live else None
            except OSError as error:
                self.failure = HarnessError(f"could not open a port on the loopback address: {error}")
                raise self.failure from error

    @property
    def has_connected(self) -> bool:
        """Whether a session has been opened at `database_url`."""
        return bool(self._live and self._live.has_connected)

    def await_call(self) -> None:
        """Wait for the call that is under way, if there is one."""
        with self._lock:
            pass

    def close(self, *, at_once: bool = False) -> None:
        """Refuse every call from now on, and close the agent's connections.

        A call that is under way is waited for, unless the episode is abandoned `at_once`.
        """
        if self._closed:
            return
        self._closed = True
        if not at_once:
            self.await_call()
        if self._live:
            self._live.close()
            self._statements.close()
            self.failure = self.failure or self._live.failure
