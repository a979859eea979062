"""The folder that is imported into: its cases, where each came from, and what was refused."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from pytest_diagbench.authoring.importing.draft import Draft
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.cases.discovery import require_outside_cases
from pytest_diagbench.folder_lock import lock_folder

PROVENANCE_FILE = "source.json"
_WORK = ".import"


class ImportProvenance(BaseModel):
    """`source.json`. Every hash but `digest` is a file's SHA-256."""

    format: int = 1
    importer: str
    source: str
    sample: str
    digest: str
    files: dict[str, str]
    index_entry: dict[str, Any]
    base: str
    base_files: dict[str, str]


class ImportDir:
    """The output folder of an import."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._version = version("pytest-diagbench")

    def imported(self) -> dict[str, str]:
        """Return the name of each case that is here, by its sample's digest."""
        found = {}
        for path in sorted(self.folder.glob(f"[!.]*/{PROVENANCE_FILE}")):
            with suppress(OSError, ValidationError):
                found[ImportProvenance.model_validate_json(path.read_bytes()).digest] = path.parent.name
        return found

    @contextmanager
    def staging(self, name: str) -> Iterator[Path]:
        """Give a temporary folder where no run finds the case, and the case finds its base database."""
        folder = self.folder / _WORK / "staging" / name
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def add(self, draft: Draft, staged: Path) -> None:
        """Move a staged case into place, with its `source.json`."""
        sample = draft.sample
        provenance = ImportProvenance(
            importer=self._version,
            source=str(sample.found.source),
            sample=str(sample.found.inside),
            digest=sample.digest,
            files=dict(sample.hashes),
            index_entry=dict(sample.entry),
            base=str(draft.base.given),
            base_files=draft.base.hashes,
        )
        write_atomically(staged / PROVENANCE_FILE, provenance.model_dump_json(indent=1) + "\n")
        staged.rename(self.folder / staged.name)

    def refusal_of(self, draft: Draft) -> str | None:
        """Return why this version refused the same sample on the same base before, if it did."""
        path = self._refusal(draft)
        return path.read_text(encoding="utf-8") if path.exists() else None

    def refuse(self, draft: Draft, reason: str) -> None:
        """Record why a sample was refused."""
        self._refusal(draft).parent.mkdir(exist_ok=True)
        write_atomically(self._refusal(draft), reason)

    def _refusal(self, draft: Draft) -> Path:
        key = content_hash(draft.sample.digest, draft.base.sha256, self._version)
        return self.folder / _WORK / "refused" / f"{key}.txt"


@contextmanager
def open_import_dir(folder: Path) -> Iterator[ImportDir]:
    """Open the output folder, and keep other imports out of it."""
    require_outside_cases(folder)
    with lock_folder(folder, f"{_WORK}/lock", writer="import"):
        shutil.rmtree(folder / _WORK / "staging", ignore_errors=True)  # What a killed import left.
        yield ImportDir(folder)
