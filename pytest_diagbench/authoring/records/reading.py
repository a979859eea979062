"""Reading a file of incident records into what a model may see."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_diagbench.authoring.records.documents import read_json, read_json_lines
from pytest_diagbench.authoring.records.field_map import (
    ESSENTIAL,
    SENT,
    Criterion,
    EngineName,
    FieldMap,
    read_mapping,
)
from pytest_diagbench.authoring.records.front_matter import heading_of, split_front_matter
from pytest_diagbench.authoring.records.rows import BadRecord, RawRecord, SourceRow, find, texts, tidy
from pytest_diagbench.authoring.records.tables import is_table, read_table
from pytest_diagbench.authoring.records.vocabulary import (
    Untranslatable,
    category_of,
    criterion_of,
    engine_of,
    engines_in,
)
from pytest_diagbench.cases.files import MOST_TEXT_MB, decode, line_at, suggest
from pytest_diagbench.errors import UsageError

__all__ = ["BadRecord", "Incident", "read_incidents"]

_READERS = {
    ".csv": read_table,
    ".tsv": read_table,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
_PROSE = (".md", ".markdown", ".txt")
_TOML_TITLE = re.compile(r"\A(\+\+\+\n(?:(?!\+\+\+).*\n)*?)title *=.*\n", re.IGNORECASE)
_ANY_ESSENTIAL = f"{', '.join(ESSENTIAL[:-1])} or {ESSENTIAL[-1]}"
_MOST_NAMES_SHOWN = 20
_MOST_BYTES = MOST_TEXT_MB << 20
_LONGEST_RECORD = 1_000_000
_TOO_LONG = f"it has over {_LONGEST_RECORD:,} characters; cut it down to the incident"
_USUAL_ENCODINGS = "cp1252 (Western Windows), gb18030 (Chinese), cp932 (Japanese) or utf-16-le"
# ISO 2022 is valid as UTF-8, and switches to its own characters with this.
_ISO_2022 = b"\x1b$"


@dataclass(frozen=True)
class Incident:
    """The record of an incident, masked and in our terms."""

    origin: str
    """The file's name, with `:LINE`, or `#POSITION` in a JSON document. It is not masked: never send it."""
    fields: Mapping[str, str]
    """Masked. Those of `SENT` that the record has, in that order, or a post-mortem's `title` and `text`."""
    category: str | None = None
    engine: EngineName | None = None
    criterion: Criterion | None = None
    mentioned: tuple[EngineName, ...] = ()
    """The engines in its prose, if it has no `engine`."""


def read_incidents(
    path: Path, mapping: Path | None = None, encoding: str | None = None
) -> list[Incident | BadRecord]:
    """Return a file's records, in order. Raises `UsageError` only if the file or mapping is unusable."""
    field_map, suffix = read_mapping(mapping), path.suffix.lower()
    if suffix not in (*_READERS, *_PROSE):
        raise UsageError(
            f"{path}: records are read from files that end in {', '.join([*_READERS, *_PROSE])}; "
            "name such a file, or export this as CSV"
        )
    text = _read_text(path, encoding)
    if not tidy(text):
        raise UsageError(f"{path}: this file is empty; export it again")
    reader = read_table if suffix == ".txt" and is_table(text, field_map) else _READERS.get(suffix)
    if reader is None:
        if len(text) > _LONGEST_RECORD:
            return [BadRecord(path.name, _TOO_LONG)]
        return [_post_mortem(path.name, tidy(text), field_map)]
    records = reader(path, text, field_map)
    if not records:
        raise UsageError(f"{path}: it holds no records, or none below its header; export it again")
    rows = [record.row for record in records if isinstance(record, RawRecord)]
    if rows:
        # One JSON record may well lack a key that others have.
        _require_fields(path, rows, field_map, every_mapped=reader is read_table or len(rows) > 1)
    return [record if isinstance(record, BadRecord) else _incident(record, field_map) for record in records]


def _masks(texts: Collection[str]) -> Callable[[str], str]:
    from pytest_diagbench.authoring.records.masking import Masker  # Its libraries are slow to import.

    return Masker(texts).mask


def _read_text(path: Path, encoding: str | None) -> str:
    """Return a file's text. `encoding` is only for one that isn't UTF-8, so that a batch may hold both."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(f"--encoding {encoding} is unknown; give one such as {_USUAL_ENCODINGS}") from None
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for.
            data = file.read(0 if (size := path.stat().st_size) > _MOST_BYTES else _MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}; give the path of a file of records") from None
    if max(size, len(data)) > _MOST_BYTES:
        raise UsageError(
            f"{path}: this file is larger than the limit of {MOST_TEXT_MB} MiB; export fewer records"
        )
    if encoding and _ISO_2022 not in data:
        with suppress(UnicodeDecodeError):
            return decode(data)
    try:
        text = decode(data, encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise _undecodable(path, line_at(error.object, error.start), encoding, error.reason) from None
    if _ISO_2022.decode() in text:
        raise _undecodable(path, line_at(data, data.find(_ISO_2022)), encoding, "an ISO 2022 escape")
    return text


def _undecodable(path: Path, line: int, encoding: str | None, reason: str) -> UsageError:
    return UsageError(
        f"{path}:{line}: this is not {encoding or 'UTF-8'} text ({reason}). Save it as UTF-8, or if it has "
        f"no byte-order mark, name its encoding with --encoding, such as {_USUAL_ENCODINGS}"
    )


def _require_fields(
    path: Path, rows: Sequence[SourceRow], field_map: FieldMap, *, every_mapped: bool
) -> None:
    names = list(dict.fromkeys(name.strip() for row in rows for name, _ in row.cells if name.strip()))
    has = f"It has: {', '.join(names[:_MOST_NAMES_SHOWN])}{', ...' * (len(names) > _MOST_NAMES_SHOWN)}"
    for field, places in field_map.mapped.items() if every_mapped else ():
        for place in places:
            if not any(find(row, place) for row in rows):
                raise UsageError(
                    f"{path}: it has no {place}{suggest(place, names)}; "
                    f"correct `fields.{field}` in {field_map.source}. {has}"
                )
    if not any(map(field_map.fits, rows)):
        remedy = f"under `fields` in {field_map.source or 'a --mapping file'}"
        raise UsageError(f"{path}: it has no column or key for {_ANY_ESSENTIAL}; name one {remedy}. {has}")


def _incident(record: RawRecord, field_map: FieldMap) -> Incident | BadRecord:
    try:
        found = {name: texts(field_map.found(record.row, name)) for name in (*SENT, "engine", "criterion")}
    except RecursionError:
        return BadRecord(record.origin, "its values are nested too deeply; map a path further in")
    if not any(found[name] for name in ESSENTIAL):
        return BadRecord(record.origin, f"it has no {_ANY_ESSENTIAL}; fill one in, or remove the record")
    written = {name: "\n".join(found[name]) for name in SENT if found[name]}
    if sum(map(len, written.values())) > _LONGEST_RECORD:
        return BadRecord(record.origin, _TOO_LONG)
    mask = _masks(written.values())
    fields = {name: mask(text) for name, text in written.items()}
    try:
        engine = engine_of(found["engine"], field_map.values)
        criterion = criterion_of(found["criterion"], field_map.values)
    except Untranslatable as error:
        return BadRecord(record.origin, mask(str(error)))
    category = category_of(found["category"], field_map.values, lambda word: mask(word) == word)
    mentioned = () if engine else engines_in("\n".join(fields.values()), "\n".join(written.values()))
    return Incident(record.origin, fields, category, engine, criterion, mentioned)


def _post_mortem(origin: str, prose: str, field_map: FieldMap) -> Incident:
    """Its front matter is a site's, where `engine` may be a renderer: a word that isn't ours is no error."""
    keys, body = split_front_matter(prose)

    def said(name: str) -> list[str]:
        return texts(field_map.found(keys, name) or FieldMap().found(keys, name))

    title = " ".join(next(iter(said("title")), "").split() or heading_of(body).split())
    # The title is sent by itself. As a line of TOML, it would be masked as a query's value.
    rest = _TOML_TITLE.sub(r"\1", prose) if title else prose
    mask = _masks([title, rest])
    fields = ({"title": mask(title)} if title else {}) | {"text": mask(rest)}
    engine = criterion = None
    with suppress(Untranslatable):
        engine = engine_of(said("engine") or texts(find(keys, "database")), field_map.values)
    with suppress(Untranslatable):
        criterion = criterion_of(said("criterion"), field_map.values)
    mentioned = () if engine else engines_in("\n".join(fields.values()), prose)
    if len(mentioned) == 1:
        engine, mentioned = mentioned[0], ()
    category = category_of(said("category"), field_map.values, lambda word: mask(word) == word)
    return Incident(origin, fields, category, engine, criterion, mentioned)
