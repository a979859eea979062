"""`cmd:COMMAND`: a program in any language, which gets JSON and a database's address."""

import json
import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlsplit

from pytest_diagbench.agents.external.command_line import SHELL, check_command, own_files
from pytest_diagbench.agents.external.model_access import sdk_variables, with_relay
from pytest_diagbench.agents.external.output_limit import FLOOD, FLOODED
from pytest_diagbench.agents.external.sandbox import CommandSandbox, without_the_name
from pytest_diagbench.agents.external.subprocess_runner import AgentProcess, start_agent_process
from pytest_diagbench.agents.kind import AgentKind
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.files import decode
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.agent_thread import GRACE_SECONDS
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.events import OutputEvent
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.submission_parser import LARGEST_SUBMISSION, accept_json, note
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import HarnessError, UsageError
from pytest_diagbench.llm.models import JUDGE_KEY_VARIABLE, Model
from pytest_diagbench.llm.prompts import render

_POLL_SECONDS = 0.02
_COULD_NOT_RUN = (126, 127)
_REPLICA_URL = "DATABASE_REPLICA_URL"
# Another database's address, and the judge's key.
_WITHHELD = (
    *("PG", "MYSQL_", "DATABASE_URL", _REPLICA_URL),
    *("DIAGBENCH_MODEL", "DIAGBENCH_TELEMETRY", JUDGE_KEY_VARIABLE),
)


def command_kind(line: str, here: Path) -> AgentKind:
    """Return the kind of `cmd:LINE`, or raise `UsageError` if the command plainly can't run."""
    check_command(line, here)
    sandbox = CommandSandbox(here, own_files(line, here))

    def agent_for(case: Case | None, model: Model | None) -> Agent:
        sandbox.hide_too([part.folder for part in case.parts] if isinstance(case, Shift) else [])
        sandbox.hide_too([case.application_folder] if isinstance(case, Outage) else [])
        folder = case.folder if case else None
        return with_relay(lambda stand_in: command(line, here, stand_in, sandbox, folder), model)

    return AgentKind(agent_for, accepts_model=True, unconfined=lambda: sandbox.gap)


def command(line: str, here: Path, model: Model | None, sandbox: CommandSandbox, case: Path | None) -> Agent:
    """Return an agent that runs the shell command `line` in `here`, and can't see the folder `case`."""

    def agent(brief: Brief, tools: Tools) -> Submission | None:
        transcript = tools.transcript
        transcript.prompt = render(__package__, "command.md", brief=brief)
        url, replica = tools.database_url(), tools.database_url(replica=True)
        with ExitStack() as stack:
            try:
                started = time.monotonic()
                prefix = sandbox.prefix(case)
                tools.refund(time.monotonic() - started)
                temporary = tempfile.TemporaryDirectory(prefix="diagbench-", ignore_cleanup_errors=True)
                folder = Path(stack.enter_context(temporary))
                env = _environment(brief, model, url, case) | _lay_out(folder, brief)
                env |= {_REPLICA_URL: replica} if replica else {}
                # Kept open, since the command could put a link in its place.
                tickets = stack.enter_context(Path(env["DIAGBENCH_TICKETS"]).open("w", encoding="utf-8"))
                data = brief.as_data() | {"prompt": transcript.prompt} | _particulars(model, url, replica)
                child = stack.enter_context(
                    start_agent_process([*SHELL, line], env, f"{json.dumps(data)}\n", here, folder, prefix)
                )
            except OSError as error:
                raise HarnessError(f"could not run the agent's command: {error}") from None
            try:
                status = _await_end(child, tools, tickets)
            finally:
                transcript.add(OutputEvent(child.output))
            # Its connections go first, or its death could release a lock that another of them waits for.
            tools.close()
            path = Path(env["DIAGBENCH_SUBMISSION"])
            last_words = "".join(child.tail.strip().splitlines()[-1:])[-300:]
            if status in _COULD_NOT_RUN and not tools.has_connected and not path.exists():
                raise UsageError(f"--agent=cmd:{line}: a program is missing or can't be run: {last_words}")
            if status:
                ended = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
                note(transcript, f"the command {ended}: {last_words}".removesuffix(": "))
            if sandbox.hides(path):  # We would read it from outside the sandbox.
                note(transcript, "the submission is a link to a file that the command may not read")
                return None
            return _read_submission(path, transcript)

    return agent


def _address(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    login = {"user": parts.username, "password": parts.password, "name": parts.path.lstrip("/")}
    return {"url": url, "host": parts.hostname, "port": parts.port, **login}


def _particulars(model: Model | None, url: str | None, replica: str | None) -> dict[str, Any]:
    return {
        "model": model and {"provider": model.provider, "name": model.name, "base_url": model.base_url},
        "database": _address(url) if url else None,
        "replica_database": _address(replica) if replica else None,
    }


def _environment(brief: Brief, model: Model | None, url: str | None, case: Path | None) -> dict[str, str]:
    inherited = without_the_name(os.environ, case)
    env = {name: value for name, value in inherited.items() if not name.startswith(_WITHHELD)}
    if url:
        address = _address(url)
        env["DATABASE_URL"] = url
        env |= {
            name: str(address[part])
            for part, name in get_engine(brief.engine).external_clients.variables.items()
        }
    if model:
        env |= {"DIAGBENCH_MODEL": str(model), **sdk_variables(model)}
    return env


def _lay_out(folder: Path, brief: Brief) -> dict[str, str]:
    """Write the telemetry, and return the variables that name the command's files."""
    (folder / "telemetry").mkdir()
    for name, text in brief.telemetry.items():
        path = folder / "telemetry" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
    return {
        "DIAGBENCH_SUBMISSION": str(folder / "submission.json"),
        "DIAGBENCH_TICKETS": str(folder / "tickets.txt"),
        "DIAGBENCH_TELEMETRY": str(folder / "telemetry"),
    }


def _await_end(child: AgentProcess, tools: Tools, tickets: TextIO) -> int | None:
    """Wait for the command, and return its exit status, or None if it has to be stopped."""
    told = 0
    while (status := child.status) is None:
        for ticket in tools.tickets[told:]:
            print(" ".join(ticket.split()), file=tickets, flush=True)
            told += 1
        if child.written > FLOOD or not (_may_be_answering(tools) or tools.seconds_left):
            note(tools.transcript, FLOODED if child.written > FLOOD else "out of time, and was stopped")
            break
        time.sleep(_POLL_SECONDS)
    return status


def _may_be_answering(tools: Tools) -> bool:
    """Whether a reply has just come. The one that spends the cap may be the answer, which is paid for."""
    if tools.budget.peek_seconds() or tools.budget.interruption:
        return False
    transcript = tools.transcript
    return any(transcript.clock.seconds - reply.seconds < GRACE_SECONDS for reply in transcript.replies[-1:])


def _read_submission(path: Path, transcript: Transcript) -> Submission | None:
    try:
        if not path.exists():
            problem = "was not written to $DIAGBENCH_SUBMISSION"
        elif not path.is_file():
            problem = "is not a regular file"
        elif path.stat().st_size > LARGEST_SUBMISSION:
            problem = f"is larger than {LARGEST_SUBMISSION >> 20} MB"
        else:
            return accept_json(decode(path.read_bytes()), transcript)
    except UnicodeDecodeError:
        problem = "is not UTF-8 text"
    except OSError as error:
        problem = f"can't be read: {error.strerror}"
    note(transcript, f"the submission {problem}")
    return None
