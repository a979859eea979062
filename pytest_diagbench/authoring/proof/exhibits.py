"""The plans and the lock graph that show an author why a trial failed."""

import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from pytest_diagbench.cases.schema import BYSTANDER, Blocked, Slow
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.telemetry.plans import plans
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session, Stalled
from pytest_diagbench.workload.script import Pass, Workload, run_pass

_POLL_SECONDS = 0.1
_MOST_SESSIONS = 12
_STATEMENT_WIDTH = 90


def exhibits(bench: Bench, fault: Fault, workload: Workload, when: str) -> list[str]:
    """Return titled blocks of text about the server as it stands. `when` ends their titles."""
    case, server = fault.case, fault.server
    run, graph = _watched_pass(server, workload)
    blocks = {}
    is_blocked = isinstance(run.error, Stalled) and run.error.waiting_for
    if is_blocked or any(isinstance(symptom, Blocked) for symptom in case.spec.symptom):
        blocks[f"locks {when}"] = graph or lock_graph(server)
    if not is_blocked and any(isinstance(symptom, Slow) for symptom in case.spec.symptom):
        slowest = run.slowest_first
        blocks[f"the slowest statement {when}"] = plans(server, workload, slowest, 1)
        with bench.templates.server(case) as healthy:
            blocks["the same on the healthy server"] = plans(healthy, workload, slowest, 1)
    return [f"{title}:\n{textwrap.indent(text.rstrip(), '  ')}" for title, text in blocks.items()]


def _watched_pass(server: Server, workload: Workload) -> tuple[Pass, str | None]:
    """Run the workload, and return its pass with the lock graph of the last moment at which it waited."""
    sessions: set[tuple[Server, int]] = set()
    graph = None

    def note(session: Session, statement: Statement) -> None:
        sessions.add((workload.server_of(statement, server), session.id))

    def waits() -> bool:
        return any(at.waiting_for(number) for at, number in tuple(sessions))

    with ThreadPoolExecutor(1) as application:
        running = application.submit(run_pass, server, workload, before=note)
        while not wait([running], _POLL_SECONDS).done:
            # The second look drops a graph that was read as the workload gave up.
            if waits() and (drawn := lock_graph(server)) and waits():
                graph = drawn
    return running.result(), graph


def lock_graph(server: Server) -> str:
    """Return each session with what it holds and waits for. Those in a wait or with a lock come first."""
    entries = sorted(
        (
            entry
            for one in server.with_replica
            for entry in _sessions(one, "" if one is server else "replica ")
        ),
        key=lambda entry: not entry[0],
    )
    lines = [text for _, text in entries[:_MOST_SESSIONS]]
    if len(entries) > _MOST_SESSIONS:
        lines.append(f"and {len(entries) - _MOST_SESSIONS} more sessions")
    return "\n".join(lines) or "no session is open"


def _sessions(server: Server, place: str) -> Iterator[tuple[bool, str]]:
    try:
        rows = server.quick_query(server.engine.telemetry.lock_holders_sql).rows
    except SqlError as error:
        yield True, f"{place}sessions could not be read: {error}"
        return
    for number, name, state, statement, held in rows:
        if str(name).endswith(f" as {BYSTANDER}") and not held:
            continue
        awaited = server.waiting_for(int(str(number)))
        lines = [
            f"{place}{number} {name}, {state}: {textwrap.shorten(str(statement or ''), _STATEMENT_WIDTH)}"
        ]
        lines += [f"  holds {held}"] if held else []
        lines += [f"  waits for {awaited}"] if awaited else []
        yield bool(held or awaited), "\n".join(lines)
