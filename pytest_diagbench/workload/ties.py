"""The order, and the choice of rows, that a statement leaves open."""

from dataclasses import dataclass, replace
from itertools import groupby

from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import Table
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import MAX_ROWS
from pytest_diagbench.workload.results import ResultSet, Ties, row_digest
from pytest_diagbench.workload.script import Workload, run_pass


@dataclass(frozen=True)
class Ranking:
    """A query for all the rows that a statement might return, with what it sorts them by."""

    sql: str
    keys: tuple[int | str, ...]
    """The position or the name of each column that is sorted by."""
    offset: int


def ranking_of(original: Statement, statement: Statement, dialect: str) -> Ranking | None:
    """Return the `Ranking` of a query with its own ORDER BY or LIMIT. None for any other statement.

    `statement` is the `original` spelled out.
    """
    if any(command.name == "gset" for command in original.commands):
        return None  # Later statements need its one row.
    is_cut = bool({"LIMIT", "FETCH", "OFFSET"} & set(statement.tokens))
    if statement.verb not in ("SELECT", "WITH") or not (statement.is_ordered or is_cut):
        return None
    from sqlglot import exp

    from pytest_diagbench.workload.parsing import parse, written

    tree = parse(statement.text, dialect)
    if not isinstance(tree, exp.Query) or not any(map(tree.args.get, ("order", "limit", "offset"))):
        return None
    if tree.find(exp.Placeholder):
        return None
    order, offset = tree.args.get("order"), tree.args.get("offset")
    if offset and not offset.expression.is_int:
        return None
    names = [name.lower() for name in tree.named_selects]
    keys: list[int | str] = []
    for at, key in enumerate(one.this for one in (order.expressions if order else ())):
        if key.is_int:
            keys.append(int(key.name) - 1)
        elif isinstance(key, exp.Column) and not key.table and key.name.lower() in names:
            keys.append(key.name.lower())
        else:
            keys.append(f"sort_key_{at}")
            tree.select(exp.alias_(key.copy(), f"sort_key_{at}"), copy=False)
    tree.set("offset", None)
    tree.set("limit", None)
    tree.set("locks", None)
    sql = written(tree.limit(MAX_ROWS), dialect)
    return Ranking(sql, tuple(keys), int(offset.expression.name) if offset else 0)


def with_ties(server: Server, workload: Workload, results: list[ResultSet]) -> list[ResultSet]:
    """Add to the `results` of a workload what else its statements could as rightly have returned."""
    dialect = server.engine.programs.sqlglot_dialect
    plain = workload.spelled_out(server.engine.dialect)
    rankings = {one: own for one in plain if (own := ranking_of(one, plain[one], dialect))}
    if not rankings or not workload.is_repeatable_on(server):
        return results
    ranked = {replace(one, text=ranking.sql): ranking for one, ranking in rankings.items()}
    statements = tuple(replace(s, text=rankings[s].sql) if s in rankings else s for s in workload.statements)
    tables = run_pass(server, replace(workload, statements=statements), keep_rows=True).tables
    found = list(results)
    for at, (result, (statement, table)) in enumerate(zip(results, tables, strict=False)):
        ties = _ties(ranked[statement], table, result) if statement in ranked else None
        # A ranking that doesn't admit the statement's own result has misread it.
        if ties and ties.admits(result.rows):
            found[at] = replace(result, ties=ties)
    return found


def _ties(ranking: Ranking, table: Table, result: ResultSet) -> Ties | None:
    names = [name.lower() for name in table.columns]
    if any(isinstance(key, str) and key not in names for key in ranking.keys):
        return None
    keys = [names.index(key) if isinstance(key, str) else key for key in ranking.keys]
    width = sum(not name.startswith("sort_key_") for name in names)
    first, last, start = ranking.offset, ranking.offset + result.count, 0
    groups: list[tuple[int, tuple[int, ...] | None]] = []
    for _, members in groupby(table.rows, lambda row: [row[at] for at in keys]):
        shown = (row[:width] for row in members)
        rows = tuple(map(row_digest, map(result.variation.hide, shown) if result.variation else shown))
        if (taken := min(start + len(rows), last) - max(start, first)) > 0:
            groups.append((taken, None if start + len(rows) >= MAX_ROWS else rows))
        if (start := start + len(rows)) >= last:
            break
    return Ties(tuple(groups)) if any(rows is None or len(rows) > 1 for _, rows in groups) else None
