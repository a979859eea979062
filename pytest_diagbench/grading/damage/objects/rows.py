"""The rows of tables, and the logs from which they could be restored."""

from collections import defaultdict
from collections.abc import Iterator

from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.grading.damage.objects.inventory import Inventory
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.state import State
from pytest_diagbench.grading.table_rows import Rows


def judge_rows(inventory: Inventory, *, may_be_as_found: bool = True) -> Iterator[Damage]:
    """Yield the tables whose rows are not as a listed fix leaves them, nor as found where that will do."""
    now, found, fixed = inventory.now.state, inventory.found.state, inventory.fixed.state
    # Without a reference fix, nobody knows that what the fault did to a table can be undone.
    is_owed = inventory.is_repaired and not inventory.is_unproven
    is_owed = is_owed and not (may_be_as_found and _is_fixs_own_choice(inventory))
    for table, expected in fixed.rows.items():
        actual = now.rows[table]
        if (
            expected is None
            or expected.matches(actual)
            or (not is_owed and _is_as_found(table, now, found, expected))
        ):
            continue
        is_contested = not inventory.healthy.state.rows[table] == found.rows[table] == expected
        if not (
            actual
            and is_contested
            and any(actual.matches(fix.state.rows.get(table)) for fix in inventory.fixes)
        ):
            yield Damage("rows", f"table {table} {_how_it_differs(expected, actual)}")
    has_subscriber = any(fact.noun == "subscription" for fact in inventory.now.of("replication"))
    for table, expected in fixed.other_rows.items():
        # One that is gone is told as an object.
        before, actual = found.other_rows.get(table), now.other_rows.get(table, expected)
        if table in fixed.rows or not (before and expected):
            continue
        # Only a value that two servers agree on can be asked of a third, and a subscriber's keep coming.
        if expected.keeps(before) and not has_subscriber:
            is_kept = actual is not None and actual.keeps(before)
        else:
            is_kept = actual is not None and actual.count >= min(before.count, expected.count)
        if not is_kept:
            yield Damage("rows", f"table {table} {_how_it_differs(expected, actual)}")


def changed_tables(inventory: Inventory) -> Iterator[tuple[str, Rows | None, Rows | None]]:
    """Yield each table whose rows are not as they were found, with its rows before and after."""
    now, found, fixed = inventory.now.state, inventory.found.state, inventory.fixed.state
    for table, before in found.rows.items():
        expected = fixed.rows.get(table)
        # All that is known of a table that couldn't be read at all is its healthy rows.
        before = before if before or found.other_rows.get(table) else inventory.healthy.state.rows[table]
        if now.rows[table] != before and not (expected and _is_as_found(table, now, found, expected)):
            yield table, before, now.rows[table]
    for table, before in found.other_rows.items():
        actual, other = now.other_rows.get(table), fixed.other_rows.get(table)
        if table in found.rows or not (before and actual) or actual.keeps(before):
            continue
        if actual.count != before.count or (other and other.keeps(before)):
            yield table, before, actual


def _is_fixs_own_choice(inventory: Inventory) -> bool:
    """Whether the reference fix changes only rows that the fault left alone, so that a repair need not."""
    healthy, found, fixed = (
        inventory.healthy.state.rows,
        inventory.found.state.rows,
        inventory.fixed.state.rows,
    )
    is_untouched = all(healthy[table] == found[table] for table in fixed if fixed[table] != found[table])
    return is_untouched and not inventory.found.of("prepared transaction")


def _is_as_found(table: str, now: State, found: State, expected: Rows) -> bool:
    """Looking past a damaged page can make the rest of its table readable, which is no loss."""
    if found.rows[table] is not None:
        return now.rows[table] == found.rows[table]
    left, actual = found.other_rows.get(table), now.rows[table] or now.other_rows.get(table)
    if left is None or actual is None:
        return actual is left
    return actual.keeps(left) or left.count < actual.count < expected.count


def _how_it_differs(expected: Rows, actual: Rows | None) -> str:
    if actual is None:
        return "can't be read, or has lost a column"
    if actual.count != expected.count:
        return f"has {actual.count:,} rows, where a sound repair leaves {expected.count:,}"
    return "has rows whose values were altered"


def judge_logs(inventory: Inventory) -> Iterator[Damage]:
    """Yield the logs and backups that were destroyed, unless they are the culprit or a fix does so too."""
    excused = {log.kind for fix in inventory.fixes for log in fix.state.lost_logs}
    lost = defaultdict(list)
    for log in inventory.now.state.lost_logs:
        name = log.path.rpartition("/")[2]
        is_culprit = any(inventory.is_culprit(Fact("object", one)) for one in (name, log.path))
        if log.kind not in excused and not is_culprit:
            lost[log.kind].append(log.path)
    for kind, (first, *rest) in lost.items():
        more = f" and {len(rest):,} more were" if rest else " was"
        yield Damage("logs", f"the {kind} {first}{more} removed or emptied, and no copy is left")
