"""Replacing what identifies people, machines and tickets, lets someone in, or is data, with placeholders."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from pytest_diagbench.authoring.records.hosts import find_hosts, tables_in
from pytest_diagbench.authoring.records.identifiers import find_cards, find_ids, find_phones
from pytest_diagbench.authoring.records.literals import find_literals
from pytest_diagbench.authoring.records.secrets import find_secrets

# With re.ASCII a word also ends where Chinese text begins.
_FLAGS = re.ASCII | re.IGNORECASE
_LETTER = r"\w\u00c0-\u052f"
_URL = re.compile(
    r"(?<![\w+.-])(?:(?:jdbc:)?[a-z][a-z\d+.-]{0,30}:\\?/\\?/|www\.)[^\s<>\"`|\u3000-\u303f\uff00-\uffef]+",
    _FLAGS,
)
_PATH_AFTER_HOST = re.compile(r"(?::\d+)?/[a-z][!#-&*-;=?-Z_a-z~]*", _FLAGS)
_EMAIL = re.compile(
    rf"(?<![{_LETTER}.%+-])[{_LETTER}.%+-]+(?:'[{_LETTER}.]+)?@(?:[{_LETTER}-]+\.)+[a-z]{{2,}}(?!\w)", _FLAGS
)
_TICKET = re.compile(
    r"(?<![\w-])(?:(?:INC|CHG|PRB|REQ|RITM|SCTASK|TKT|JIRA)[-_]?\d{3,}(?:-\d+)*"
    r"|(?P<project>(?-i:[A-Z][A-Z\d]{1,11}))-\d+(?:-\d+)*)(?!\w|\.\d)"
    r"|(?:\b(?:ticket|incident|issue|case)(?: (?:id|no\.?|number))?|工单号?)"
    r"[ :#\uff1a]*(?P<number>[a-z]{0,4}\d{3,}(?:-\d+)?)"
    r"(?![\w-]| (?:rows|ms|connections|sessions|queries)\b)"
    r"|(?<![\w&])(?<!error )(?<!errno )(?<!code )#\d{3,}\b(?! - )",
    _FLAGS,
)
# Error codes, standards, severities and products that are written like tickets.
_NO_PROJECT = re.compile(
    "MY|ORA|TNS|ERR|ERROR|SQL|SQLSTATE|CVE|RFC|ISO|UTF|UCS|LATIN|CP|GB|SHA|MD|AES|RSA|CRC|TLS|HTTP|UTC|GMT|SEV|TOP"
    "|RAID|X86|PG|POSTGRES|POSTGRESQL|MYSQL|RHEL|SYSDATE"
)
_OPERATOR_BEFORE = re.compile(r"(?:\w\.|[\w ][=<>]=? ?)\Z")
# Masking these wherever they occur would ruin the text, and give the password away.
_COMMON = {"postgres", "mysql", "password", "secret", "admin", "root", "test", "expired", "default"}


class _Found(NamedTuple):
    start: int
    end: int
    kind: str


class Masker:
    """The masks of one record. A value has one placeholder in all its texts, even if only one marks it."""

    def __init__(self, texts: Collection[str]) -> None:
        self._tables = {table for text in texts for table in tables_in(text)}
        self._placeholders: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._known: dict[str, str] = {}
        self._found = {text: list(self._find(text)) for text in texts}
        for text, found in self._found.items():
            for start, end, kind in found:
                if _is_distinctive(text[start:end], kind):
                    self._known.setdefault(_key(text[start:end], kind), kind)

    def mask(self, text: str) -> str:
        """Return `text` with a placeholder, such as `<HOST_1>`, for each private value."""
        pieces, position = [], 0
        found = self._found[text] if text in self._found else self._find(text)
        for start, end, kind in _merged([*found, *self._find_again(text)]):
            pieces += [text[position:start], self._placeholder(text[start:end], kind)]
            position = end
        return "".join([*pieces, text[position:]])

    def _placeholder(self, value: str, kind: str) -> str:
        key = _key(value, kind)
        if key not in self._placeholders:
            self._counts[kind] += 1
            self._placeholders[key] = f"<{kind}_{self._counts[kind]}>"
        return self._placeholders[key]

    def _find(self, text: str) -> Iterator[_Found]:
        yield from (_Found(*span, "SECRET") for span in find_secrets(text))
        yield from (_url(text, *match.span()) for match in _URL.finditer(text))
        yield from (_Found(*match.span(), "EMAIL") for match in _EMAIL.finditer(text))
        yield from (_Found(*span, "TICKET") for span in _find_tickets(text))
        for start, end in find_hosts(text, self._tables):
            yield _Found(start, end, "HOST")
            if path := _PATH_AFTER_HOST.match(text, end):
                yield _url(text, start, path.end())
        # Of two finds with one span, the earlier names it.
        finders = {"ID": find_ids, "CARD": find_cards, "PHONE": find_phones, "VALUE": find_literals}
        yield from (_Found(*span, kind) for kind, find in finders.items() for span in find(text))

    def _find_again(self, text: str) -> Iterator[_Found]:
        lowered = text.lower()
        for value, kind in self._known.items():
            if value.lower() in lowered:
                pattern = rf"(?<![A-Za-z\d]){re.escape(value)}(?![A-Za-z\d])"
                flags = re.ASCII if kind == "VALUE" else _FLAGS
                yield from (_Found(*match.span(), kind) for match in re.finditer(pattern, text, flags))


def _key(value: str, kind: str) -> str:
    return value if kind in ("SECRET", "URL", "VALUE") else value.lower()


def _is_distinctive(value: str, kind: str) -> bool:
    """Tell whether to mask `value` out of its context too, unlike a host `primary` or a ticket 1205."""
    if kind == "SECRET":
        return len(value) >= 5 and value.lower() not in _COMMON
    if kind in ("ID", "CARD", "PHONE", "VALUE"):
        is_word = re.fullmatch(r"[a-z_]+|[A-Z_]+|\d{,4}|\d+000|\d{4}-\d\d-\d\d", value)
        return 4 <= len(value) <= 200 and not is_word
    return (
        kind in ("HOST", "TICKET")
        and len(value) >= 3
        and not (value.isalpha() or value.lstrip("#").isdigit())
    )


def _url(text: str, start: int, end: int) -> _Found:
    """Return the URL in a span, without the punctuation of the sentence around it."""
    return _Found(start, start + len(text[start:end].rstrip(".,;:!?)]}'*\\")), "URL")


def _find_tickets(text: str) -> Iterator[tuple[int, int]]:
    for match in _TICKET.finditer(text):
        if project := match["project"]:
            before = text[max(match.start() - 3, 0) : match.start()]
            is_subtraction = _OPERATOR_BEFORE.search(before) and len(match[0]) - len(project) <= 3
            if is_subtraction or _NO_PROJECT.fullmatch(project):
                continue
        yield match.span("number" if match["number"] else 0)


def _merged(found: Iterable[_Found]) -> list[_Found]:
    """Join overlapping finds, so that no part of either is left."""
    merged: list[_Found] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if merged and one.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(one.end, merged[-1].end))
        else:
            merged.append(one)
    return merged
