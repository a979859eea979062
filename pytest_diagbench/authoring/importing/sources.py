"""Reading samples from a folder or an archive. Nothing is ever unpacked, so no member's name is a path."""

import json
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar

from pytest_diagbench.authoring.importing.layout import INDEX, INJECTOR, MARKS, WANTED
from pytest_diagbench.cases.discovery import is_case
from pytest_diagbench.cases.dumps.opening import LFS_POINTER, LFS_START
from pytest_diagbench.cases.files import not_utf8
from pytest_diagbench.errors import CaseError, UsageError

LARGEST_FILE = 64 << 20
LARGEST_SOURCE = 1 << 30
# zipfile raises RuntimeError for a member that needs a password.
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

Content = bytes | str
"""A file's bytes, or else why they could not be had."""
Shape = TypeVar("Shape", list[Any], dict[str, Any])
_Members = Iterator[tuple[str, Content]]


@dataclass(frozen=True)
class SampleFolder:
    """A sample's folder, as it lies in its source."""

    source: Path
    inside: PurePosixPath
    files: Mapping[str, Content]

    @property
    def origin(self) -> str:
        """The sample's path, as messages show it."""
        return f"{self.source}/{self.inside}" if self.inside.parts else str(self.source)

    @property
    def name(self) -> str:
        """The name of the sample's folder, or of its archive if it lies at the top."""
        own = self.source.resolve().name
        return self.inside.name or (own if self.source.is_dir() else own.partition(".")[0])


@dataclass(frozen=True)
class Contents:
    """The samples and the indexes of a folder or an archive."""

    samples: tuple[SampleFolder, ...]
    indexes: Mapping[PurePosixPath, Content]
    """By the folder that each lies in."""


def read_source(source: Path) -> Contents:
    """Read the samples in a folder, a zip file or a tar file. Raises `UsageError` if there are none."""
    folders: defaultdict[PurePosixPath, dict[str, Content]] = defaultdict(dict)
    total = 0
    try:
        for name, content in _members(source):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts:
                content = "its path leads out of the archive"
            folders[path.parent][path.name.lower()] = content
            if (total := total + len(content)) > LARGEST_SOURCE:
                raise UsageError(
                    f"{source} holds over {LARGEST_SOURCE >> 20:,} MiB of samples; import it in parts"
                )
    except (tarfile.TarError, *_DAMAGE) as error:
        raise UsageError(f"can't read {source}: {_reason(error)}") from None
    marked = {folder for folder, files in folders.items() if MARKS & files.keys()}
    # A sample may keep its drafts in folders of its own.
    whole = {folder for folder in marked if INJECTOR[0] in folders[folder]}
    samples = tuple(
        SampleFolder(source, f, folders[f]) for f in sorted(marked) if whole.isdisjoint(f.parents)
    )
    if not samples:
        raise UsageError(
            f"{source} holds no DiagDBench sample, which is a folder with {INJECTOR[0]}. "
            "Archives inside it are not opened: name those themselves"
        )
    return Contents(samples, {folder: files[INDEX] for folder, files in folders.items() if INDEX in files})


def bytes_of(origin: str, content: Content) -> bytes:
    """Return a file's bytes, or raise `CaseError` with why they could not be read."""
    if isinstance(content, str):
        raise CaseError(f"{origin}: {content}")
    return content


def json_of(origin: str, content: Content, shape: type[Shape]) -> Shape:
    """Parse a file that must hold JSON of the type `shape`. Raises `CaseError` with the file and the line."""
    try:
        data = json.loads(bytes_of(origin, content))
    except json.JSONDecodeError as error:
        raise CaseError(f"{origin}:{error.lineno}: this is not valid JSON: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise not_utf8(origin, error.object, error.start) from None
    except (ValueError, RecursionError) as error:
        raise CaseError(f"{origin}: this JSON can't be read: {error}") from None
    if not isinstance(data, shape):
        raise CaseError(f"{origin}: expected a JSON {'list' if shape is list else 'object'}")
    return data


def _members(source: Path) -> _Members:
    if source.is_dir():
        return _of_folder(source)
    with source.open("rb") as file:
        if file.read(len(LFS_START)) == LFS_START:
            raise UsageError(f"{source}: {LFS_POINTER}")
    # Tar first: zipfile would take a tar file that ends with a zip file for that one.
    if tarfile.is_tarfile(source):
        return _of_tar(source)
    if zipfile.is_zipfile(source):
        return _of_zip(source)
    raise UsageError(
        f"{source} is not a folder, nor a whole zip or tar archive; if it was downloaded, fetch it again"
    )


def _of_folder(source: Path) -> _Members:
    def fail(error: OSError) -> None:
        raise OSError(f"{error.filename}: {error.strerror}")

    seen = set()
    for parent, children, names in os.walk(source, onerror=fail, followlinks=True):
        folder = Path(parent)
        if (real := folder.resolve()) in seen or is_case(folder):
            children.clear()
            continue
        seen.add(real)
        children[:] = sorted(child for child in children if not child.startswith("."))
        for path in (folder / name for name in filter(_is_wanted, sorted(names))):
            # What a link leads to could be any file of the user's, and a ticket is sent to a model.
            is_own = path.is_file() and path.resolve().is_relative_to(real)
            yield path.relative_to(source).as_posix(), _read(partial(_open_file, path) if is_own else None)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _of_zip(source: Path) -> _Members:
    with zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            if _is_wanted(name := member.filename.replace("\\", "/")):
                is_link = stat.S_ISLNK(member.external_attr >> 16)
                yield name, _read(None if is_link else partial(archive.open, member))


def _of_tar(source: Path) -> _Members:
    with tarfile.open(source) as archive:
        for member in archive:
            if _is_wanted(member.name):
                # A hard link can only name another member.
                is_plain = member.isfile() or member.islnk()
                yield member.name, _read(partial(archive.extractfile, member) if is_plain else None)


def _is_wanted(name: str) -> bool:
    return name.rpartition("/")[2].lower() in WANTED


def _read(open_it: Callable[[], IO[bytes] | None] | None) -> Content:
    try:
        if (file := open_it() if open_it else None) is None:
            return "it is a link or a special file; put the file itself there"
        with file:
            data = file.read(LARGEST_FILE + 1)
    except (KeyError, *_DAMAGE) as error:
        return f"it can't be read: {_reason(error)}"
    if data.startswith(LFS_START):
        return LFS_POINTER
    return data if len(data) <= LARGEST_FILE else f"it is larger than {LARGEST_FILE >> 20} MiB"


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
