"""What a rewritten workload may hold, and when the meaning of an unchanged one is in doubt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.grading.damage.settings.changes import meaning_changed
from pytest_diagbench.grading.state import Baseline, State
from pytest_diagbench.workload.prepared import prepared_by
from pytest_diagbench.workload.script import Workload

_READS = ("SELECT", "WITH", "VALUES", "TABLE")
_WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "CALL", "EXECUTE")
_TRANSACTIONS = ("BEGIN", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "RELEASE")
_CODE = ("view", "routine", "trigger", "trigger function", "policy", "row security", "rule", "object")

EXPLAINABLE = (*_READS, "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "EXECUTE")


@dataclass(frozen=True)
class WorkloadChoice:
    """The workload that is graded: the agent's rewrite where that is allowed, or else the original."""

    workload: Workload
    is_rewritten: bool = False
    was_ignored: bool = False
    """Whether a rewrite was offered in a case that allows none."""
    forbidden: tuple[str, ...] = ()
    """Why the rewrite was refused."""


def choose_workload(case: Case, engine: Engine, offered: Source) -> WorkloadChoice:
    """Decide whether to grade the workload that an agent `offered`, which may be empty."""
    original, rewrite = Workload.of(case), Workload.of(case, offered)
    if [s.tokens for s in rewrite.statements] in ([], [s.tokens for s in original.statements]):
        return WorkloadChoice(original)
    if not case.spec.rewrite:
        return WorkloadChoice(original, was_ignored=True)
    if forbidden := tuple(forbidden_statements(engine, original, rewrite)):
        return WorkloadChoice(original, forbidden=forbidden)
    return WorkloadChoice(rewrite, is_rewritten=True)


def forbidden_statements(engine: Engine, original: Workload, rewritten: Workload) -> Iterator[str]:
    """Yield a reason for each statement that a rewrite may not hold.

    A rewrite may query and write. It may keep the original's other statements, but add none. Where the
    original prepares statements, it may prepare other queries and writes.
    """
    kept = Counter(statement.tokens for statement in original.statements)
    prepares = any(statement.verb == "PREPARE" for statement in original.statements)

    def is_ordinary(statement: Statement) -> bool:
        if statement.verb == "PREPARE" and prepares:
            inner = prepared_by(statement, engine.dialect)
            return bool(inner) and all(map(is_ordinary, inner))
        is_start = statement.tokens[:2] == ("START", "TRANSACTION")
        is_allowed = is_start or statement.verb in (*_READS, *_WRITES, *_TRANSACTIONS)
        return is_allowed and not engine.statements.changes_session(statement)

    for statement in rewritten.statements:
        kept[statement.tokens] -= 1
        if kept[statement.tokens] < 0 and not is_ordinary(statement):
            yield f"the rewritten workload adds a SET or DDL at line {statement.line}: `{statement.headline}`"


def code_changed(state: State, baseline: Baseline) -> bool:
    """Return whether the same statements could now mean something else."""
    if meaning_changed(state, baseline):
        return True
    earlier = [baseline.healthy, baseline.faulty]
    return _differs(state, earlier) or _differs(state.replica, [one and one.replica for one in earlier])


def _differs(state: State | None, earlier: Sequence[State | None]) -> bool:
    if state is None:
        return False
    before = {fact for one in earlier if one for fact in one.facts}
    tables = {fact.name.rpartition(".")[2] for fact in before if fact.kind in ("table", "view")}
    known = {fact.shape for fact in before if fact.kind == "table"}
    return any(
        # A new table of the same name, in another schema, can hide the real one.
        fact.kind in _CODE
        or (fact.kind == "table" and fact.name.rpartition(".")[2] in tables and fact.shape not in known)
        for fact in state.facts - before
    )
