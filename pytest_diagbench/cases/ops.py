"""A case's `ops/` folder: the runbooks and notes that a team keeps beside its database."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pytest_diagbench.cases.files import read_text
from pytest_diagbench.errors import CaseError

OPS_FOLDER = "ops"
MOST_OPS_MB = 1


def read_ops(case_folder: Path, *, nested: bool = False) -> dict[str, str]:
    """Return the texts in `ops/` by name, without hidden files. If `nested`, it may hold folders too."""
    folder = case_folder / OPS_FOLDER
    if not folder.exists():
        return {}
    if not folder.is_dir():
        raise CaseError(f"{folder}: this should be a folder of text files, such as {OPS_FOLDER}/runbook.md")
    return {
        path.relative_to(folder).as_posix(): read_text(path, MOST_OPS_MB) for path in _files(folder, nested)
    }


def _files(folder: Path, nested: bool) -> Iterator[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise CaseError(f"{folder}: {error.strerror}") from None
    for path in paths:
        if not path.name.isprintable():
            raise CaseError(f"{folder}: the name {path.name!r} can't be printed; rename that file")
        if nested and path.is_dir() and not path.is_symlink():
            yield from _files(path, nested)
        elif path.is_file():
            yield path
        else:
            raise CaseError(f"{path}: {OPS_FOLDER}/ holds only plain files; move or remove this")


def as_telemetry(ops: Mapping[str, str]) -> dict[str, str]:
    """Return the files under the names that they have among the telemetry's."""
    return {f"{OPS_FOLDER}/{name}": text for name, text in ops.items()}
