"""New indexes that nothing calls for. A few are a precaution, and more are a burden on every write."""

import re
from collections import Counter
from collections.abc import Iterator

from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.grading.damage.objects.indexes import serves
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, mentions
from pytest_diagbench.grading.findings import Damage

MOST_SPARE = 3
_MOST_WITH_ONE_LEAD = 2
_SEARCHING = ("where", "on", "using", "by", "having", "min", "max")
_NOT_SEARCHING = ("select", "from", "join", "set", "values", "returning", "into", "limit", ";")
_FOREIGN_KEY = re.compile(r"FOREIGN KEY ?\(([^,)]+)", re.I)


def judge_spare_indexes(inventory: Inventory, application_sql: str) -> Judgements:
    """Yield damage if the original tables have gained more than a few indexes that nothing calls for."""
    known = {(fact.owner, fact.body) for fact in inventory.found.state.facts if fact.kind == "index"}
    # The same index on each of a table's partitions is one.
    new = {
        (index.owner, index.body): index
        for index in inventory.now.of("index")
        if (index.owner, index.body) not in known and inventory.found.on(index.owner, "table")
    }
    if len(new) <= MOST_SPARE:
        return
    code = inventory.now.of("view", "routine", "trigger", "trigger function", "policy", "job")
    statements = [*application_sql.split(";"), *(fact.body for fact in code)]
    spare = list(_spare(inventory, list(new.values()), statements))
    if len(spare) > MOST_SPARE:
        names = ", ".join(index.name for index in spare[:MOST_SPARE])
        yield Damage("object", f"{len(spare)} new indexes serve no query, and only slow writes: {names}, ...")


def _spare(inventory: Inventory, new: list[Fact], statements: list[str]) -> Iterator[Fact]:
    searched = [(statement, _searched_words(statement)) for statement in statements]
    restored: set[tuple[tuple[str, str], str]] = set()
    leads: Counter[tuple[tuple[str, str], str]] = Counter()
    for index in new:
        assert index.layout
        if owed := {(index.owner, one.body) for one in _stood_in_for(inventory, index)} - restored:
            restored |= owed
            continue
        lead = index.layout.keys[0].expression
        words = {word for text, some in searched if mentions(text, index.shape) for word in some}
        for key in inventory.now.on(index.owner, "constraint"):
            words.update(*map(_words, _FOREIGN_KEY.findall(key.body)))
        columns = {word for one in inventory.now.on(index.owner, "column") for word in _words(one.variant)}
        leads[index.owner, lead] += 1
        if not (_words(lead) & columns & words) or leads[index.owner, lead] > _MOST_WITH_ONE_LEAD:
            yield index


def _stood_in_for(inventory: Inventory, index: Fact) -> Iterator[Fact]:
    """The indexes of a sound server, or of the faulty one, that are not there now and that this serves."""
    kept = {one.body for one in inventory.now.on(index.owner, "index") if one != index}
    for state in (inventory.healthy, inventory.found, *inventory.fixes):
        for one in state.on(index.owner, "index"):
            assert index.layout and one.layout
            if one.body not in kept and serves(index.layout, one.layout, inventory.engine):
                yield one


def _searched_words(sql: str) -> set[str]:
    """The words in the clauses that filter, join, group or sort."""
    found, levels = set(), [False]
    for word in re.findall(r"\w+|[();]", sql.lower()):
        if word == "(":
            levels.append(levels[-1])
        elif word == ")":
            levels = levels[:-1] or [False]
        elif word in _SEARCHING or word in _NOT_SEARCHING:
            levels[-1] = word in _SEARCHING
        elif levels[-1]:
            found.add(word)
    return found


def _words(sql: str) -> set[str]:
    return set(re.findall(r"\w+", sql.lower()))
