"""What a piece of stored code would change, read from its text, so that it needs no row to act on."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_diagbench.cases.sql import scan
from pytest_diagbench.engines.engine import Engine

_OPENERS = {";", "BEGIN", "ATOMIC", "THEN", "ELSE", "DO", "LOOP", "REPEAT", "ALSO", "INSTEAD"}
_OPENERS |= {"FOUND", "SQLEXCEPTION", "SQLWARNING"}
_OPENERS_OF_DML = {*_OPENERS, "(", ")", "IN", "QUERY"}
_DML = ("INSERT", "REPLACE", "MERGE", "UPDATE", "DELETE")
_DDL = ("ALTER", "DROP", "RENAME", "CREATE", "TRUNCATE")
_MODIFIERS = {"INTO", "FROM", "TABLE", "ONLY", "IGNORE", "QUICK", "LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED"}
_OBJECTS = {"TABLE", "TABLES", "VIEW", "EVENT", "PROCEDURE", "FUNCTION", "TRIGGER", "DATABASE", "SCHEMA"}
# A variable may have a command's name, so what follows the name counts too.
_ON_THE_SERVER = re.compile(
    r"(?!\w+ ([:=.]|(ELSE|WHEN|END)\b))(GRANT|REVOKE|KILL|(SHUTDOWN|RESTART)$|RESET|SET PASSWORD"
    r"|ALTER INSTANCE|(CREATE|ALTER|DROP|RENAME) (USER|ROLE)|SET (DEFAULT )?ROLE(?! [:=])"
    r"|STOP (SLAVE|REPLICA|GROUP_REPLICATION)|CHANGE (MASTER|REPLICATION)"
    r"|SET (@ @ )?(GLOBAL|PERSIST\w*))\b|PURGE (?!.*INTERVAL)"
)
_ADDS_ROOM = re.compile(r"ALTER TABLE .* (ADD|REORGANIZE|ANALYZE|OPTIMIZE) PARTITION\b")
_OTHER_STATEMENTS = {"SELECT", "WITH", "ANALYZE", "OPTIMIZE", "CHECK", "SHOW", "CALL", "DO", "SET", "FLUSH"}
_LOCKS = re.compile(r"\bFOR (NO KEY )?(UPDATE|SHARE)\b|LOCK\b")
_ASSIGNED = re.compile(r"\binto (.+?)(?: from |$)|(\w+) (?:: )?= (?:\w+ )?\( (?:\( )?select\b")
# Stands for a name that the code puts together as it runs.
UNKNOWN = "_unknown_"


@dataclass(frozen=True)
class Write:
    """A change that a statement makes to one object, or to the server if it has no `name`."""

    verb: str
    schema: str = ""
    name: str = ""
    column: str = ""
    """What an update sets, if that is known. All names are in lower case."""


def unquoted(token: str) -> str:
    """Return a name or a string without its quotes."""
    token = token[1:] if token[:2] in ("e'", "E'") else token
    if token[:1] == "$" and len(token) > 1:
        return token.split("$", 2)[2].rsplit("$", 2)[0]
    return token[1:-1].replace(token[0] * 2, token[0]) if token[:1] in ("'", '"', "`") else token


def tokens_of(text: str, engine: Engine) -> list[tuple[str, int, int]]:
    """Return the tokens of SQL with their spans. A quoted one that has its quote doubled stays whole."""
    found: list[tuple[str, int, int]] = []
    for token, start, end in scan(text, engine.dialect):
        if found and token[:1] in ("'", '"', "`") and found[-1][2] == start and found[-1][0][-1] == token[0]:
            start = found.pop()[1]
            token = text[start:end]
        found.append((token, start, end))
    return found


def is_string(token: str, engine: Engine) -> bool:
    """Return whether a token is a string, and not a quoted name."""
    quotes = ("'", '"') if engine.name == "mysql" else ("'", "e'", "E'", "$")
    return len(token) > 1 and token.startswith(quotes)


def writes_in(text: str, engine: Engine) -> set[Write]:
    """Return what the statements in a body of code change, with those that it prepares from strings."""
    spans = tokens_of(text, engine)
    tokens = [token for token, _, _ in spans]
    found: set[Write] = set()
    for at, (before, verb) in enumerate(zip([";", *tokens], tokens, strict=False)):
        if before in (_OPENERS_OF_DML if verb in _DML else _OPENERS) and verb.isalpha():
            end = _end_of_statement(tokens, at)
            found.update(_writes_of(tokens[at:end], text[spans[at][1] : spans[end - 1][2]], engine))
    if "EXECUTE" in tokens:
        built = list(_built_statements(tokens, engine))
        found.update(*(writes_in(statement, engine) for statement in built))
        if "PREPARE" in tokens and not built:
            found.add(Write("EXECUTE", "", UNKNOWN))
    return found


def lost_updates_in(text: str, engine: Engine) -> set[Write]:
    """Return the updates that write back what was read without a lock, so that one of two at once is lost."""
    spans = tokens_of(text, engine)
    if _LOCKS.search(" ".join(token for token, _, _ in spans)):
        return set()
    found: set[Write] = set()
    reads: list[tuple[set[str], set[str]]] = []
    for _, group in itertools.groupby(spans, lambda span: span[0] == ";"):
        statement = list(group)
        words = [unquoted(token).lower() for token, _, _ in statement]
        if "update" in words:
            own = text[statement[words.index("update")][1] : statement[-1][2]]
            found |= {
                write
                for write in writes_in(own, engine)
                for variables, read in reads
                if variables.intersection(words) - {write.column}
                and write.name in read
                and read & {write.column, "*"}
                and not _reads_itself(words, write.column, variables)
            }
        elif "select" in words and "insert" not in words:
            assigned = (re.findall(r"\w+", one[1] or one[2]) for one in _ASSIGNED.finditer(" ".join(words)))
            reads.append(({name for names in assigned for name in names}, set(words)))
    return found


def _reads_itself(words: Sequence[str], column: str, variables: set[str]) -> bool:
    """Whether an update has its column a second time, other than as a field of a variable."""
    uses = (at for at, word in enumerate(words) if word == column)
    return sum(not (words[at - 1] == "." and words[at - 2] in variables) for at in uses) > 1


def _end_of_statement(tokens: Sequence[str], start: int) -> int:
    depth = 0
    for at in range(start, len(tokens)):
        depth += (tokens[at] == "(") - (tokens[at] == ")")
        if depth < 0 or tokens[at] == ";":
            return at
    return len(tokens)


def _built_statements(tokens: Sequence[str], engine: Engine) -> Iterator[str]:
    """Each string that starts like a statement, joined to the strings that follow it."""
    for at, token in enumerate(tokens):
        words = unquoted(token).upper().split() if is_string(token, engine) else []
        if words and (
            words[0] in {*_DML, *_DDL, *_OTHER_STATEMENTS} or _ON_THE_SERVER.match(" ".join(words))
        ):
            rest = tokens[at : _end_of_statement(tokens, at)]
            parts = (unquoted(t) if is_string(t, engine) else "\0" * (t not in (",", "|")) for t in rest)
            yield re.sub(r"\0+|%[sIL]", UNKNOWN, "".join(parts))


def _writes_of(tokens: Sequence[str], text: str, engine: Engine) -> Iterator[Write]:
    verb, words = tokens[0], " ".join(tokens)
    if len(tokens) > 1 and tokens[1] in ("(", "SET", "WHEN", "VALUES"):
        return  # A function, or a clause of an upsert or a merge.
    if verb in ("UPDATE", "DELETE") and (parsed := _parsed_targets(verb, text, engine)):
        yield from parsed
    elif verb in (*_DML, "TRUNCATE"):
        first = next((at for at in range(1, len(tokens)) if tokens[at] not in _MODIFIERS), None)
        yield from [_write_to(verb, tokens, first)] if first else []
    elif _ON_THE_SERVER.match(words):
        yield Write(" ".join(token for token in tokens if token.isalpha())[:40])
    elif verb in _DDL and not _ADDS_ROOM.match(words):
        if "INDEX" in tokens[1:3]:
            leads = {"ON"}
        elif verb == "CREATE":
            leads = {"VIEW"} if tokens[1:2] == ["OR"] else set()
        else:
            leads = _OBJECTS if verb == "ALTER" else {*_OBJECTS, "EXISTS", ",", "TO"}
        places = (at for at in range(2, len(tokens)) if tokens[at - 1] in leads)
        yield from (_write_to(verb, tokens, at) for at in places if "TEMPORARY" not in tokens[:2])


def _write_to(verb: str, tokens: Sequence[str], at: int) -> Write:
    if tokens[at + 1 : at + 2] == ["."] and at + 2 < len(tokens):
        return Write(verb, unquoted(tokens[at]).lower(), unquoted(tokens[at + 2]).lower())
    return Write(verb, "", unquoted(tokens[at]).lower())


def _parsed_targets(verb: str, text: str, engine: Engine) -> list[Write]:
    """The tables that an update or a delete changes, among all that it joins. Empty if it doesn't parse."""
    import sqlglot
    from sqlglot import exp

    try:
        tree = sqlglot.parse_one(text, read=engine.name)
    except sqlglot.errors.SqlglotError:
        return []
    if not isinstance(tree, exp.Update | exp.Delete) or not isinstance(tree.this, exp.Table):
        return []
    sources = [tree.this, *(tree.args.get("using") or [])]
    joined = [t for source in sources for t in source.find_all(exp.Table) if not t.find_ancestor(exp.Select)]
    tables = {table.alias_or_name.lower(): (table.db.lower(), table.name.lower()) for table in joined}
    if isinstance(tree, exp.Delete):
        named = (table.alias_or_name.lower() for table in tree.args.get("tables") or [tree.this])
        return [Write(verb, *tables.get(name, ("", name))) for name in named]
    columns = [
        c for one in tree.expressions if isinstance(one, exp.EQ) for c in one.this.find_all(exp.Column)
    ]
    return [
        Write(verb, *table, column.name.lower())
        for column in columns
        for alias, table in tables.items()
        if column.table.lower() in ("", alias)
    ]
