"""Finding out on a healthy server whether a workload commits writes, and what they are."""

import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.commits.changes import RowChange
from pytest_diagbench.workload.commits.journal import Journal
from pytest_diagbench.workload.commits.trail import EXACT_RUNS, Checkpoint, Commits, Trail
from pytest_diagbench.workload.reach import written_tables
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.variation import CLOCK_TICK_SECONDS

_LONG_RUNS = (16, 64)
_MOST_SECONDS = 5.0
_MOST_CHANGES = 20_000

_Checkpoints = list[tuple[int, Mapping[str, list[RowChange]]]]


def learn_commits(server: Server, workload: Workload, tables: Collection[str] = ()) -> Commits | None:
    """Return what `workload` commits, or None if nothing. It writes `tables` too, whatever its text says."""
    engine = server.engine
    programs = engine.programs.programs(server.query)
    definitions = list(engine.rows.definitions(server.query).values())
    plain = {one: one for one in workload.init} | workload.spelled_out(engine.dialect)
    written = {one: written_tables(spelled.text, programs, definitions) for one, spelled in plain.items()}
    writers = [one for one in plain if written[one] and one.verb != "PREPARE"]
    on_their_own = {*workload.init, *workload.autocommitted}
    if not (tables or (writers and workload.commits) or on_their_own.intersection(writers)):
        return None
    writers = writers or [one for one in plain if plain[one].verb in ("SELECT", "WITH", "CALL")]
    names = set(tables).union(*written.values())
    commits = Commits(
        dict.fromkeys(names, Trail()),
        tuple(dict.fromkeys(form.text for one in writers for form in (one, plain[one]))),
        workload.text(engine.dialect),
    )
    journal = Journal(server, commits)
    short = _checkpoints(server, workload, journal, (1, 2))
    time.sleep(CLOCK_TICK_SECONDS if any(changes for _, changes in short) else 0)
    runs = (*range(1, EXACT_RUNS + 1), *_LONG_RUNS) if any(changes for _, changes in short) else ()
    long = _checkpoints(server, workload, journal, runs)
    if left := journal.owed():
        raise CaseError(
            f"{workload.origin}: what the workload commits to {', '.join(left)} can't be taken back. "
            "Put those writes between BEGIN and ROLLBACK."
        )
    return replace(commits, trails={name: _trail(name, long, short) for name in names})


def with_repairs(commits: Commits, changes: Mapping[str, Sequence[RowChange]]) -> Commits:
    """Add the `changes` that the reference fix makes to the workload's tables."""
    trails = {
        name: replace(trail, repairs=frozenset(map(trail.digest, changes.get(name, ()))))
        for name, trail in commits.trails.items()
    }
    return replace(commits, trails=trails)


def _checkpoints(server: Server, workload: Workload, journal: Journal, runs: Sequence[int]) -> _Checkpoints:
    """Return all that has changed after each number of `runs`, and after each commit of the first run."""
    checkpoints: _Checkpoints = []
    may_have_committed = False
    committing = set(workload.autocommitted)

    def look(_: Session, statement: Statement) -> None:
        nonlocal may_have_committed
        if may_have_committed:
            checkpoints.append((1, journal.committed_so_far()))
        may_have_committed = statement.verb in ("COMMIT", "END") or (
            statement in committing and statement.verb not in ("SET", "PREPARE", "DEALLOCATE")
        )

    with journal.taking_back_all(""):
        deadline = time.monotonic() + _MOST_SECONDS
        for run in range(1, max(runs, default=0) + 1):
            has_failed = run_pass(server, workload, before=look if run == 1 else None, take_back=False).error
            is_last = has_failed or (run >= EXACT_RUNS and time.monotonic() > deadline)
            if run in runs or is_last:
                checkpoints.append((run, journal.committed_so_far()))
                is_last = is_last or (run > 1 and sum(map(len, checkpoints[-1][1].values())) > _MOST_CHANGES)
            if is_last:
                break
    return checkpoints


def _trail(table: str, long: _Checkpoints, short: _Checkpoints) -> Trail:
    """Return a table's trail. What differs between two series of runs is volatile."""
    volatile: set[str] = set()
    is_scattered = False
    for (_, one), (_, other) in zip(long, short, strict=False):
        ours, theirs = one.get(table, []), other.get(table, [])
        touched = [Counter(tuple(c.before.items()) for c in side if c.before) for side in (ours, theirs)]
        is_scattered |= touched[0] != touched[1]
        volatile |= {n for n in (ours[0].row if ours else ()) if _set_to(ours, n) != _set_to(theirs, n)}
    checkpoints: list[Checkpoint] = []
    for runs, changes in long:
        if (checkpoint := Checkpoint(runs, tuple(changes.get(table, ())))) not in checkpoints[-1:]:
            checkpoints.append(checkpoint)
    return Trail(tuple(checkpoints), frozenset(volatile), is_scattered)


def _set_to(changes: Sequence[RowChange], column: str) -> Counter[str | None]:
    return Counter(one.row[column] for one in changes if one.kind == "INSERT" or column in one.columns)
