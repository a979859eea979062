"""Rows of CSV, whatever its separator and whatever stands above its header."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pytest_diagbench.authoring.records.field_map import FieldMap
from pytest_diagbench.authoring.records.rows import BadRecord, RawRecord, SourceRow, fold
from pytest_diagbench.errors import UsageError

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_THE_HEADER = 30
_QUOTING = "put such a cell in double quotes, and write each quote in it twice"


@dataclass(frozen=True)
class _Cells:
    line: int
    cells: Sequence[str]
    """Empty where the quotes are broken."""

    @property
    def as_names(self) -> SourceRow:
        return SourceRow([(cell, "") for cell in self.cells])


def is_table(text: str, field_map: FieldMap) -> bool:
    """Tell whether a text file is a spreadsheet's export. Read as prose, all its columns would be sent."""
    if any(
        field_map.fits(row.as_names) and len(field_map.fields_in(row.as_names)) > 1
        for separator in ",;\t"
        for row in _top(text, separator)
    ):
        return True
    widths = [len(row.cells) for row in _top(text, "\t") if row.cells and row.cells[0].strip()]
    return any(width > 2 and widths.count(width) >= max(2, len(widths) - 2) for width in set(widths))


def read_table(path: Path, text: str, field_map: FieldMap) -> list[RawRecord | BadRecord]:
    """Return a record for each row below a table's header."""
    separator, header = _header(path, text, field_map)
    names = list(map(fold, header.cells))
    # Exports that were joined, or split into pages, repeat the header.
    rows = [
        row
        for row in _split(text, separator)
        if row.line > header.line and list(map(fold, row.cells)) != names
    ]
    problems = _problems(rows, len(names), separator)
    return [
        BadRecord(f"{path.name}:{row.line}", problems[row.line])
        if row.line in problems
        else RawRecord(f"{path.name}:{row.line}", _named(header.cells, row.cells))
        for row in rows
    ]


def _named(names: Sequence[str], cells: Sequence[str]) -> SourceRow:
    return SourceRow([(name, cells[n] if n < len(cells) else "") for n, name in enumerate(names)])


def _header(path: Path, text: str, field_map: FieldMap) -> tuple[str, _Cells]:
    """Return the separator and the header: the first row with the most of our fields, or else the widest."""

    def merit(candidate: tuple[str, _Cells]) -> tuple[int, int]:
        row = candidate[1]
        known = len(field_map.fields_in(row.as_names))
        return (known, -row.line) if known else (0, len(row.cells))

    candidates = [(separator, row) for separator in _SEPARATORS for row in _top(text, separator) if row.cells]
    if not candidates:
        raise UsageError(f"{path}: no row can be read; {_QUOTING}")
    return max(candidates, key=merit)


def _top(text: str, separator: str) -> Iterator[_Cells]:
    return islice(_split(text, separator), _ROWS_ABOVE_THE_HEADER)


def _split(text: str, separator: str) -> Iterator[_Cells]:
    """Yield the rows that aren't blank. After broken quotes, go on from the next line to swallow none."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = text.split("\n")
    start = 0
    while start < len(lines):
        rest = (f"{lines[n]}\n" for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            yield _Cells(start + 1, ())
            start += 1
            continue
        if any(cell.strip() for cell in cells):
            yield _Cells(start + 1, cells)
        start += reader.line_num


def _problems(rows: Sequence[_Cells], width: int, separator: str) -> dict[int, str]:
    """Return, by line, why a row's cells may be under the wrong names. One that only ends early is sound."""
    problems = {}
    for n, row in enumerate(rows):
        if not row.cells:
            problems[row.line] = f"a quote is not closed, or stands inside a quoted cell; {_QUOTING}"
        elif any(cell.strip() for cell in row.cells[width:]):
            problems[row.line] = (
                f"it has {len(row.cells)} cells and the header has {width}, "
                f"so a cell may hold a {separator!r}; {_QUOTING}"
            )
        elif len(row.cells) < width and row.line not in problems:
            if n and rows[n - 1].line in problems:
                problems[row.line] = "it is short and follows a broken row, so it may be the rest of that row"
            for piece in _pieces(rows, n, width):
                problems[piece.line] = (
                    f"a cell's line break seems to cut the row of line {row.line}; {_QUOTING}"
                )
    return problems


def _pieces(rows: Sequence[_Cells], first: int, width: int) -> Sequence[_Cells]:
    """Return the short rows from `first` on that together make exactly one whole row, if any do."""
    joined = 1
    for last in range(first, len(rows)):
        joined += len(rows[last].cells) - 1
        if joined >= width or not rows[last].cells:
            is_whole = joined == width and len(rows[last].cells) < width
            return rows[first : last + 1] if is_whole else ()
    return ()
