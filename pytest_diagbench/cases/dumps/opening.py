"""A dump's bytes, whatever it is wrapped in. Its content tells its form, and its name doesn't."""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from pytest_diagbench.errors import CaseError

CHUNK_BYTES = 1 << 20
LFS_POINTER = "this is a Git LFS pointer and not the data; run `git lfs pull`"
LFS_START = b"version https://git-lfs"

_GZIP = b"\x1f\x8b"
# pg_dump's custom format, and its tar format.
_ARCHIVES = (b"PGDMP", b"toc.dat\0")
_OTHER_PACKINGS = {
    b"PK\x03\x04": "zip",
    b"BZh91AY": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x04\x22\x4d\x18": "lz4",
}
_LINE_ENDING_SAMPLE = 8192
_DECLARATION = re.compile(r"^SET client_encoding = '\w+';", re.MULTILINE)


def is_gzipped(path: Path) -> bool:
    """Return whether a file is compressed with gzip."""
    return _head(path).startswith(_GZIP)


def is_archive(path: Path) -> bool:
    """Return whether a file, gzipped or not, is one that only `pg_restore` can read."""
    return next(unpacked_chunks(path), b"").startswith(_ARCHIVES)


def unpacked_chunks(path: Path) -> Iterator[bytes]:
    """Yield a file's bytes, decompressed. Raises `CaseError` if they can't be had."""
    head = _head(path)
    if head.startswith(LFS_START):
        raise CaseError(f"{path}: {LFS_POINTER}")
    if packing := next((name for start, name in _OTHER_PACKINGS.items() if head.startswith(start)), None):
        raise CaseError(f"{path}: this is a {packing} file; unpack it, and compress it with gzip if you like")
    try:
        with gzip.open(path) if head.startswith(_GZIP) else path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CaseError(
            f"{path}: this gzip file is damaged or cut short: {error}. To append SQL to one, gzip that too"
        ) from None
    except OSError as error:
        raise CaseError(f"{path}: {error.strerror}") from None


def script_chunks(path: Path) -> Iterator[bytes]:
    """Yield a script's bytes, without a byte-order mark or Windows's line endings.

    UTF-16 becomes UTF-8. Nothing else is decoded: a dump declares its encoding, and may hold binary values.
    """
    rest = unpacked_chunks(path)
    first = next(rest, b"")
    chunks: Iterator[bytes] = chain([first.removeprefix(codecs.BOM_UTF8)], rest)
    if (encoding := json.detect_encoding(first)) in ("utf-16", "utf-32"):
        chunks = _as_utf8(path, chunks, encoding)
    elif encoding.startswith(("utf-16", "utf-32")):
        raise CaseError(f"{path}:1: this is not UTF-8 text; save the file as UTF-8")
    first = next(chunks, b"")
    chunks, sample = chain([first], chunks), first[:_LINE_ENDING_SAMPLE]
    # A value may end in a carriage return, but only Windows puts one after every line, or a heading.
    if 0 < sample.count(b"\n") == sample.count(b"\r\n") or re.match(rb"--.*\r\n", sample):
        chunks = _without_crlf(chunks)
    elif b"\n" not in first and len(first) < CHUNK_BYTES:
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    yield from filter(None, chunks)


def text_chunks(path: Path) -> Iterator[str]:
    """Yield in whole lines the text that `read_text` would return. Raises `UnicodeError` if it is none."""
    rest = unpacked_chunks(path)
    first, held = next(rest, b""), ""
    marked = json.detect_encoding(first)
    for text in codecs.iterdecode(
        chain([first], rest), marked if marked in ("utf-16", "utf-32") else "utf-8-sig"
    ):
        if "\0" in text:
            raise UnicodeError("NUL byte")
        lines, newline, held = (held + text).rpartition("\n")
        yield (lines + newline).replace("\r\n", "\n").replace("\r", "\n")
    yield held.replace("\r", "\n")


def appended_to(archive: Path) -> bytes:
    """Return the SQL that was appended to an archive, which itself ends with a NUL byte."""
    tail = b""
    for chunk in unpacked_chunks(archive):
        tail = (tail + chunk).rpartition(b"\0")[2]
    return tail


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(len(LFS_START))
    except FileNotFoundError:
        raise CaseError(f"{path}: this file is missing") from None
    except OSError as error:
        raise CaseError(f"{path}: {error.strerror}") from None


def _as_utf8(path: Path, chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, encoding):
            # Whatever encoding the dump declares, it has been decoded since.
            yield _DECLARATION.sub("SET client_encoding = 'UTF8';", text).encode()
    except UnicodeDecodeError as error:
        raise CaseError(f"{path}: this begins as {encoding.upper()} but isn't: {error.reason}") from None


def _without_crlf(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        data = held + chunk
        held = b"\r" if data.endswith(b"\r") else b""
        yield data.removesuffix(held).replace(b"\r\n", b"\n")
    yield held
