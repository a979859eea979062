"""A file's text. A code page is never guessed, since most bytes are valid in several and read differently."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.errors import UsageError

# UTF-32's mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Unmarked UTF-16 and ISO 2022 can pass for UTF-8.
_NOT_UTF_8 = re.compile(rb"\x00|\x1b\$")
_USUAL = ["cp1252", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "utf_16_le", "utf_16_be"]
_SAMPLE = re.compile(r"[ -~]{0,8}[^\x00-\x7f][^\r\n]{0,8}")
_MOST_OFFERED = 4


def read_text(path: Path, encoding: str | None) -> str:
    """`encoding` is for a file with no mark that isn't UTF-8, so that one batch may hold both kinds."""
    if encoding is not None:
        _require_known(encoding)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}; give the path of a file of records") from None
    return _decode(path, data, encoding).replace("\r\n", "\n").replace("\r", "\n")


def _require_known(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UsageError(
            f"--encoding {encoding} is unknown; give a name such as cp1252, gb18030 or utf-16-le"
        ) from None


def _decode(path: Path, data: bytes, encoding: str | None) -> str:
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if not marked and not _NOT_UTF_8.search(data):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8")
    chosen = marked or encoding
    if not chosen:
        raise UsageError(
            f"{path}{_line_of_first_error(data, 'utf-8')}: this is not UTF-8 text. {_advice(data)}"
        )
    with suppress(UnicodeError):
        text = data.decode(chosen)
        if "\0" not in text:
            return text
    where = f"{path}{_line_of_first_error(data, chosen)}"
    if marked:
        raise UsageError(f"{where}: this is not the {marked} that its byte-order mark says; export it again")
    raise UsageError(f"{where}: this is not {chosen} text. {_advice(data)}")


def _line_of_first_error(data: bytes, encoding: str) -> str:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        lines = (error.object[: error.start].decode(encoding, "replace") + ".").splitlines()
        return f":{len(lines)}"
    return ""


def _advice(data: bytes) -> str:
    from charset_normalizer import from_bytes

    readings: dict[str, str] = {}
    for match in [*from_bytes(data, cp_isolation=_USUAL), *from_bytes(data)]:
        name = min(match.could_be_from_charset, key=lambda name: [*_USUAL, name].index(name))
        sample = _SAMPLE.search(str(match))
        readings.setdefault(sample[0] if sample else str(match)[:16], name)
    offers = [f"\n  --encoding {name:<10} reads {sample!r}" for sample, name in readings.items()]
    remedy = "Save it as UTF-8, or name its encoding with --encoding."
    if 0 in data:
        line = data.count(b"\n", 0, data.index(0)) + 1
        remedy = f"Line {line} has a NUL byte: remove it, or if the file is UTF-16, say so with --encoding."
    return remedy + "".join(offers[:_MOST_OFFERED])
