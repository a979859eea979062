"""Copying an application to where a copy of one of its outages will find it."""

import shutil
from pathlib import Path

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.discovery import APPLICATIONS, applications_for, corpus_path
from pytest_diagbench.cases.dumps.dump import sha256_of
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.errors import UsageError


def copy_files(source: Path, target: Path) -> None:
    """Copy a folder without its hidden files, so that the copies can be edited."""
    for name in _files(source):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)


def bring_application(case: Outage, folder: Path, name: str | None = None) -> Path | None:
    """Let a case in `folder` find the application of `case`, or else a copy of it with a new `name`.

    Return the copy, if one was needed. Raise `UsageError` if the name is another application's there.
    """
    source, wanted = case.application_folder, name or case.outage.application
    found, target = applications_for(folder).get(wanted), folder.parent / APPLICATIONS / wanted
    if found and not name and _digest(found) == _digest(source):
        return None
    # A shipped one may give way to the user's, as it did where the case came from.
    if target.exists() or (found and (name or not corpus_path(found))):
        raise UsageError(
            f"{found or target} is another application named {wanted}; choose another name or folder"
        )
    partial = target.with_name(f".{wanted}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    copy_files(source, partial)
    return partial.rename(target)


def _files(folder: Path) -> list[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not any(part.startswith(".") for part in name.parts))


def _digest(folder: Path) -> str:
    return content_hash([(name.as_posix(), sha256_of(folder / name)) for name in _files(folder)])
