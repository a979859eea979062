"""What the SQL of a view or routine reads, writes and calls.

It goes by tokens, since no parser that may be used here reads PL/pgSQL or MySQL's stored programs.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pytest_diagbench.cases.sql import Dialect, split
from pytest_diagbench.engines.access import Right, Securable

_CLAUSES = frozenset(
    {
        "select",
        "from",
        "where",
        "group",
        "having",
        "order",
        "limit",
        "set",
        "into",
        "values",
        "returning",
        ";",
    }
)
_BEFORE_A_TABLE = ("from", "join", "straight_join", "using", "table")
_ADMINISTERS = re.compile(
    r"(?:^| ; | (?:begin|then|else|loop|do) )(?:grant|revoke|kill|copy|shutdown|flush"
    r"|set (?:global|persist|password)|(?:alter|create|drop) (?:user|role|system|database|schema)) "
    r"|\b(?:pg_authid|pg_shadow|mysql \. \w+|pg_read_(?:binary_)?file|lo_import|lo_export|load_file"
    r"|pg_(?:terminate|cancel)_backend|dblink\w*|query_to_xml)\b"
)
_MAKES_A_TABLE = re.compile(r"\b(?:create (?:unlogged )?table|rename to) (?:\w+ \. )?(\w+)")
_GRANTS_ON_A_TABLE = re.compile(r"\b(?:grant|revoke) [^;]*? on (?:table )?(?:\w+ \. )?(\w+) (?:to|from) ")
_STARTS_SQL = re.compile(r"\W*(?:select|with|insert|update|delete|call|table|refresh|analyze)\b", re.I)
_TAKES_A_TABLE = re.compile(r"\b(?:from|join|table|into|update)\s+(?:%(?:\d\$)?[Is]|[`\"]?$)", re.I)


@dataclass(frozen=True)
class BodyUsage:
    """The rights that a body of SQL exercises, in the order in which it names their objects."""

    rights: tuple[Right, ...] = ()
    is_unbounded: bool = False
    """Whether it administers the server, or runs what its caller chooses."""


class UsageReader:
    """The usage of one state's securables, each worked out when it is first asked for."""

    def __init__(self, securables: Mapping[str, Securable], dialect: Dialect) -> None:
        self._securables, self._dialect = securables, dialect
        self._known: dict[str, BodyUsage] = {}
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for key, one in securables.items():
            if one.sql or one.kind == "routine":
                self._by_name[one.name.lower()].append(key)

    def of(self, key: str) -> BodyUsage:
        """Return what the securable with this key uses."""
        if key not in self._known:
            self._known[key] = self._read(self._securables[key])
        return self._known[key]

    def _read(self, user: Securable) -> BodyUsage:
        words = self._words(user.body)
        is_unbounded = user.is_opaque
        if "execute" in words and user.kind in ("routine", "trigger", "event"):
            texts = [word[1:] for word in words if word.startswith("'")]
            is_chosen = any(map(_TAKES_A_TABLE.search, texts)) or not any(map(_STARTS_SQL.match, texts))
            is_unbounded |= user.takes_text and is_chosen
            words += [word for text in texts for word in (";", *self._words(text))]
        code = " ".join(w[:1] if w[0] == "'" else w for w in words)
        # A routine that builds a table anew has to give that its grants.
        made = set(_MAKES_A_TABLE.findall(code))
        code = _GRANTS_ON_A_TABLE.sub(lambda found: "" if found[1] in made else found[0], code)
        is_unbounded |= bool(_ADMINISTERS.search(code))
        rights = dict.fromkeys(self._rights(user, ["", "", "", "", *words, "", ""]))
        # One that replaces a table decides all that is in it.
        for key, privilege, _ in list(rights):
            if privilege == "DROP" and self._securables[key].name.lower() in made:
                rights |= dict.fromkeys(Right(key, one) for one in ("SELECT", "INSERT", "UPDATE", "DELETE"))
        return BodyUsage(tuple(rights), is_unbounded)

    def _words(self, sql: str) -> list[str]:
        """Return names and keywords in lower case without quotes, and a string behind a single quote."""
        words = []
        # The splitter takes a name with a doubled quote in it for two.
        for statement in split(sql.replace('""', "\1").replace("``", "\2"), self._dialect):
            for token in (*statement.tokens, ";"):
                if string := re.fullmatch(r"[eE]?'(.*)'|(\$\w*\$)(.*)\2", token, re.S):
                    words.append("'" + (string[1] or string[3] or ""))
                else:
                    name = token[1:-1] if token[0] in '"`' else token
                    words.append(name.lower().replace("\1", '"').replace("\2", "`") or "?")
        return words

    def _rights(self, user: Securable, words: list[str]) -> Iterator[Right]:
        clauses = [""]
        for at, word in enumerate(words):
            if word == "(":
                is_in_from = clauses[-1] == "from" and words[at - 1] in (*_BEFORE_A_TABLE, "(", ",")
                clauses.append("from" if is_in_from else "")
            elif word == ")" and len(clauses) > 1:
                clauses.pop()
            elif word in _CLAUSES:
                clauses[-1] = word
            if word in ("nextval", "setval") and words[at + 2].startswith("'"):
                schema, _, name = words[at + 2][1:].lower().replace('"', "").rpartition(".")
                privilege = "USAGE" if word == "nextval" else "UPDATE"
                yield from (Right(key, privilege) for key in self._resolve(user, schema, name))
            if word in self._by_name and words[at + 1] != ".":
                yield from self._named(user, words, at, is_in_from=clauses[-1] == "from")

    def _named(self, user: Securable, words: list[str], at: int, *, is_in_from: bool) -> Iterator[Right]:
        start, schema = (at - 2, words[at - 2]) if words[at - 1] == "." else (at, "")
        lead = [
            word
            for word in words[max(start - 4, 0) : start]
            if word not in ("only", "ignore", "if", "exists")
        ]
        earlier, before = ["", "", *lead][-2:]
        for key in self._resolve(user, schema, words[at]):
            named = self._securables[key]
            if named.kind == "routine":
                if words[at + 1] == "(" or before == "call":
                    yield Right(key, "EXECUTE")
                continue
            columns = _columns_used(named, words, at)
            if before == "update" or (before == "into" and earlier == "merge"):
                yield from (Right(key, "UPDATE", column) for column in columns)
            elif before == "insert" or (before == "into" and earlier in ("insert", "replace")):
                yield from (Right(key, "INSERT", column) for column in columns)
            elif (earlier, before) == ("delete", "from") or "truncate" in (earlier, before):
                yield Right(key, "DELETE")
            elif earlier in ("alter", "drop") and before in ("table", "view"):
                yield Right(key, earlier.upper())
            elif before in _BEFORE_A_TABLE or (is_in_from and before in (",", "(")):
                yield from (Right(key, "SELECT", column) for column in columns)

    def _resolve(self, user: Securable, schema: str, name: str) -> list[str]:
        """A name without a schema is looked for beside its user, then in public, and then anywhere."""
        keys = self._by_name.get(name, [])
        if user.database != user.schema:
            keys = [key for key in keys if self._securables[key].database == user.database]
        for wanted in [schema] if schema else [user.schema.lower(), "public"]:
            if there := [key for key in keys if self._securables[key].schema.lower() == wanted]:
                return there
        return [] if schema or user.database == user.schema else keys


def _columns_used(table: Securable, words: list[str], at: int) -> list[str]:
    """Return the columns that the SQL names, or the empty name if it may use them all."""
    aliases = {words[at], words[at + 2] if words[at + 1] == "as" else words[at + 1]}
    columns = {column.lower(): column for column in table.columns}
    found = []
    for index in range(4, len(words) - 1):
        before, word, after = words[index - 1 : index + 2]
        if before == "." and words[index - 2] not in aliases:
            continue
        is_star = word == "*" and before in ("select", "distinct", "returning", ",", ".")
        is_whole_row = (
            word in aliases and index != at and before in ("(", "select") and after in (")", "from", ":")
        )
        if is_star or (is_whole_row and word.isidentifier() and word not in columns):
            return [""]
        if word in columns and before != "as":
            found.append(columns[word])
    return found or [""]
