"""Replacing known secrets in text, however they were escaped or cut on the way."""

import base64
import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus

from pytest_diagbench.redaction.variables import changes_in, is_secret_name

REDACTED = "[redacted]"
Data = TypeVar("Data")

_PIECE = 8
"""The shortest piece of a secret that is recognized."""
_NO_COINCIDENCE = 20
_WORD = re.compile(r"[A-Z]?[a-z]{1,11}|[A-Z]{1,12}|\d{1,11}")
# What clipping, pytest and reprlib leave where they cut, also when it is quoted afterwards.
_CUT_AFTER = re.compile(r"\.\.\.|…|(?:\n|\\n)\[|\n?\Z")
_CUT_BEFORE = re.compile(r"(?:\.\.\.|…|\](?:\n|\\n)|\A)\Z")


class Redactor:
    """Replaces secrets, and pieces of them, with `[redacted]`.

    A secret that could be ordinary text, such as `postgres` or `x`, is replaced only where it stands as a
    secret: in a URL's login, or after a name like `PGPASSWORD`.
    """

    def __init__(self, secrets: Iterable[str], ordinary: str = "") -> None:
        """`ordinary` is text that the environment had no part in. A secret that it holds is a coincidence."""
        known = set(filter(None, secrets))
        plain = {one for one in known if _is_plain(one) or one in ordinary}
        self._forms = {form for secret in known - plain for form in _forms(secret)}
        self._pieces = {piece for form in self._forms for piece in _pieces(form)}
        self._short = re.compile(_any_of(form for form in self._forms if len(form) < _PIECE))
        values = _any_of(form for secret in plain for form in _escaped(secret))
        self._in_place = re.compile(
            r"(?:://[^\s/:@]*:|(?<![\w-])(?P<name>[\w-]{2,80})(?:=|\\*[\"']\s?:\s?|: )\\*[\"']?)"
            rf"(?P<value>{values})(?![\w-])"
        )
        self._plain = re.compile(values)

    def text(self, text: str) -> str:
        """Return `text` without the secrets."""
        parts, position = [], 0
        for start, end in sorted(self._spans(text)):
            if start >= position:
                parts += [text[position:start], REDACTED]
            position = max(position, end)
        return "".join([*parts, text[position:]])

    def finds(self, text: str) -> bool:
        """Tell whether `text` holds a secret."""
        return any(self._spans(text))

    def data(self, data: Data) -> Data:
        """Return JSON-like data without the secrets, nor the lone surrogates that xdist can't send."""
        clean: Any = data
        if isinstance(data, str):
            clean = self.text(data).encode(errors="backslashreplace").decode()
        elif isinstance(data, dict):
            clean = {self.data(key): self.data(value) for key, value in data.items()}
        elif isinstance(data, list | tuple):
            clean = (list if isinstance(data, list) else tuple)(map(self.data, data))
        return cast(Data, clean)

    def document(self, text: str) -> str:
        """Return a JSON document without the secrets. It stays JSON, and as it was if it has none."""
        try:
            data = json.loads(text)
            clean = self.data(data)
        except (ValueError, RecursionError):
            return self.data(text)
        return text if clean == data else json.dumps(clean, indent=1)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        yield from (span for span in self._runs(text) if self._gives_away(text, *span))
        yield from (match.span() for match in self._short.finditer(text))
        if self._plain.search(text):
            for match in self._in_place.finditer(text):
                if not (name := match["name"]) or (is_secret_name(name) and name.lower() != "key"):
                    yield match.span("value")

    def _runs(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield each longest stretch of `text` whose every piece is a secret's."""
        start = end = 0
        for at, piece in enumerate(_pieces(text) if self._pieces else ()):
            if piece in self._pieces:
                if at + _PIECE != end + 1:
                    yield from [(start, end)] if end else []
                    start = at
                end = at + _PIECE
        yield from [(start, end)] if end else []

    def _gives_away(self, text: str, start: int, end: int) -> bool:
        """Tell a secret's piece from words that it happens to have, as `postgres-prod-7` has `postgres`."""
        run = text[start:end]
        if len(run) >= _NO_COINCIDENCE or changes_in(run) >= 3 or any(form in run for form in self._forms):
            return True
        is_head = _CUT_AFTER.match(text, end) and any(form.startswith(run) for form in self._forms)
        before = _CUT_BEFORE.search(text[max(start - 4, 0) : start])
        is_tail = before and any(form.endswith(run) for form in self._forms)
        return bool(is_head or is_tail) and run != text and not _WORD.fullmatch(run)


def redactor_for(secrets: Iterable[str]) -> Redactor:
    """Return a redactor of `secrets`, which is made only once."""
    return _cached(frozenset(secrets))


@lru_cache(maxsize=4)
def _cached(secrets: frozenset[str]) -> Redactor:
    return Redactor(secrets)


def _is_plain(secret: str) -> bool:
    return len(secret) < 6 or bool(_WORD.fullmatch(secret))


def _pieces(text: str) -> Iterator[str]:
    return (text[at : at + _PIECE] for at in range(len(text) - _PIECE + 1))


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or r"\A(?!)"


def _escaped(secret: str) -> set[str]:
    """Return a secret as JSON, Python, URLs, HTML, SQL and the shell write it."""
    as_json, raw = json.dumps(secret)[1:-1], secret.encode(errors="backslashreplace")
    return {
        *(secret, as_json, json.dumps(as_json)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]),
        *(as_json.replace("/", "\\/"), repr(secret)[1:-1], repr(raw)[2:-1], html.escape(secret)),
        *(quote(raw), quote(raw, safe=""), quote_plus(raw)),
        *(secret.replace("'", quoted) for quoted in ("''", "'\\''", "'\"'\"'")),
    }


def _forms(secret: str) -> Iterator[str]:
    yield from _escaped(secret)
    # Base64, as in a header of Basic authentication, depends on how many bytes come before.
    raw = secret.encode(errors="backslashreplace")
    for rest in (raw, raw[1:], raw[2:]):
        if len(encoded := base64.b64encode(rest[: len(rest) // 3 * 3]).decode()) >= _PIECE:
            yield encoded
