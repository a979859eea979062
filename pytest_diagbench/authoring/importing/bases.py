"""Finding a sample's base database among those that the user gave, and keeping it beside the cases."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_diagbench.authoring.importing.dumps import MANIFEST, SCHEMA, parts_of, sql_of
from pytest_diagbench.authoring.importing.sample import Sample
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.dumps.dump import SUFFIXES, Dump, read_script, save_script, sha256_of, suffix_for
from pytest_diagbench.cases.dumps.opening import is_archive, script_chunks
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.progress import Progress

_HEAD_BYTES = 200
_HEADING = re.compile(rb"^-- (\w+) (?:database )?dump", re.MULTILINE)


@dataclass(frozen=True)
class GivenDump:
    """A dump that the user gave, and the name of the database that it is for."""

    database: str
    path: Path
    engine: str = ""
    """That of the sample which it is chosen for."""


@dataclass(frozen=True)
class Base:
    """A base database as it was given, and its copy beside the cases."""

    given: Path
    hashes: dict[str, str]
    """The SHA-256 of each file that was given, by name."""
    stored: Path
    sha256: str


class Bases:
    """The base databases that `--base` names. Safe to use from several threads."""

    def __init__(self, arguments: Sequence[str], folder: Path, progress: Progress) -> None:
        dumps = (dump for argument in arguments for dump in _given_dumps(argument))
        self._dumps = list({(dump.database, dump.path.resolve()): dump for dump in dumps}.values())
        self._folder = folder
        self._progress = progress
        self._kept: dict[GivenDump, Base | CaseError] = {}
        self._lock = threading.Lock()

    def dump_for(self, sample: Sample) -> GivenDump:
        """Return the one dump for a sample's database and engine. Raises `CaseError` for none or several."""
        name = sample.database
        named = [(dump, _engine_of(dump.path)) for dump in self._dumps if dump.database == name]
        fitting = [dump for dump, engine in named if engine == sample.engine] or [
            dump for dump, engine in named if engine is None
        ]
        if not fitting:
            raise CaseError(
                f"its base database {name} for {sample.engine} is missing; add --base {name}.dump, or "
                f"--base {name}=DUMP for a dump of another name"
            )
        if len(fitting) > 1:
            paths = " and ".join(str(dump.path) for dump in fitting)
            raise CaseError(f"{paths} could each be its base database {name}; give --base only one")
        return replace(fitting[0], engine=sample.engine)

    def keep(self, dump: GivenDump) -> Base:
        """Copy a dump beside the cases, once, and return the copy."""
        with self._lock:
            if dump not in self._kept:
                try:
                    self._kept[dump] = self._store(dump)
                except CaseError as error:
                    self._kept[dump] = error
            if isinstance(kept := self._kept[dump], CaseError):
                raise CaseError(str(kept))
            return kept

    def reject(self, dump: GivenDump, reason: str) -> None:
        """Record that a dump didn't load, so that no other sample waits for it to fail again."""
        with self._lock:
            self._kept[dump] = CaseError(reason)

    def _store(self, dump: GivenDump) -> Base:
        self._progress(f"reading the base database {dump.path}")
        partial = self._folder / ".partial"
        try:
            script = None if dump.path.is_dir() else read_script(dump.path, dump.engine)
            parts = (
                script.files if isinstance(script, Dump) else [dump.path] if script else parts_of(dump.path)
            )
            hashes = {os.path.relpath(part, dump.path.parent): sha256_of(part) for part in parts}
            name = f"{dump.database}-{content_hash(list(hashes.values()))[:12]}"
            stored = self._folder / f"{name}{suffix_for(script) if script else '.sql'}"
            if not stored.exists():
                self._folder.mkdir(exist_ok=True)
                if script:
                    save_script(script, dump.engine, partial)
                else:
                    with partial.open("wb") as file:
                        file.writelines(sql_of(dump.path))
                partial.rename(stored)
            return Base(dump.path, hashes, stored, sha256_of(stored))
        except OSError as error:
            raise CaseError(f"can't copy the base database {dump.path}: {error}") from None
        finally:
            partial.unlink(missing_ok=True)


def _given_dumps(argument: str) -> list[GivenDump]:
    name, _, rest = argument.partition("=")
    is_named = bool(rest) and not Path(argument).exists()
    path = Path(rest if is_named else argument).expanduser()
    if not path.exists():
        raise UsageError(f"--base {argument}: there is no {path}")
    if not (dumps := list(_dumps_under(path)) if path.is_dir() else [path]):
        raise UsageError(f"--base {argument}: it holds no NAME.dump, NAME.sql or folder with a {MANIFEST}")
    return [GivenDump(name if is_named else dump.absolute().name.partition(".")[0], dump) for dump in dumps]


def _dumps_under(folder: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder):
        if MANIFEST in names:
            children.clear()
            yield Path(parent)
        else:
            children.sort()
            yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith(SUFFIXES))


def _engine_of(path: Path) -> str | None:
    """Return the engine that a dump's heading, name or folder names, or None if it could be either."""
    script = path / SCHEMA if path.is_dir() else path
    try:
        if is_archive(script):
            return "postgres"
        heading = _HEADING.search(next(script_chunks(script), b"")[:_HEAD_BYTES])
    except CaseError:
        heading = None  # Copying it will say what is wrong.
    clues = (heading[1].decode() if heading else "", path.name, path.absolute().parent.name)
    return next((engine for clue in clues for engine in NAMES if engine in clue.lower()), None)
