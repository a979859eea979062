"""Captures: one case's telemetry, taken once and shown to every model at every tier."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pytest_diagbench.cache.fingerprint import fingerprint
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.ops import OPS_FOLDER
from pytest_diagbench.cases.schema import DATABASE
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.oncall.team_files import is_shown
from pytest_diagbench.episode.telemetry.capture import Tier, partial_files
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import Routine

CAPTURE_FORMAT = 1


@dataclass(frozen=True)
class Capture:
    """A case's telemetry files, as they were at one moment under the fault."""

    case: Case
    files: Mapping[str, str]
    """The full tier's."""
    database: str = DATABASE
    """The one that the case ran in."""

    @property
    def digest(self) -> str:
        """A hash of the files, so two captures of one case differ."""
        return content_hash(self.files)

    def at(self, tier: Tier) -> dict[str, str]:
        """Return the files that `tier` shows."""
        if isinstance(self.case, Outage):
            return {name: text for name, text in self.files.items() if self._is_shown_on_call(name, tier)}
        shown = {"none": (), "partial": partial_files(self.case), "full": self.files}[tier]
        return {name: text for name, text in self.files.items() if name in shown}

    def _is_shown_on_call(self, name: str, tier: Tier) -> bool:
        folder, _, rest = name.partition("/")
        if folder == OPS_FOLDER:
            return is_shown(rest, logs=tier != "none", metrics=tier == "full")
        return tier == "full" or (tier == "partial" and name in partial_files(self.case))


class _Stored(BaseModel):
    format: int
    digest: str
    files: dict[str, str]
    database: str = DATABASE


def cached_capture(bench: Bench, case: Case, seed: int, take: Callable[[], Mapping[str, str]]) -> Capture:
    """Return the case's one capture. The first caller makes it, from the files that `take` gives."""
    name = _name(bench, case, seed)
    if found := _read(bench.cache.use(name), case):
        return found
    # The host first, as everywhere, or two workers could each wait for the other.
    with bench.host(case), bench.cache.lock(name) as path:
        if found := _read(path, case):
            return found
        bench.progress(Routine(f"capturing the telemetry of {case.name} (once)"))
        files = {name: text.encode(errors="replace").decode() for name, text in take().items()}
        return _write(path, Capture(case, files, bench.templates.engine(case).database))


def is_captured(bench: Bench, case: Case, seed: int) -> bool:
    """Return whether the cache holds the case's capture, without reading it."""
    return (bench.cache.root / _name(bench, case, seed)).exists()


def _name(bench: Bench, case: Case, seed: int) -> str:
    return f"captures/{content_hash(CAPTURE_FORMAT, case.digest, seed, fingerprint(bench.cache))}.json"


def _read(path: Path, case: Case) -> Capture | None:
    """None for a file that is missing, damaged or edited."""
    try:
        stored = _Stored.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None
    found = Capture(case, stored.files, stored.database)
    return found if (stored.format, stored.digest) == (CAPTURE_FORMAT, found.digest) else None


def _write(path: Path, taken: Capture) -> Capture:
    stored = _Stored(
        format=CAPTURE_FORMAT, digest=taken.digest, files=dict(taken.files), database=taken.database
    )
    try:
        write_atomically(path, stored.model_dump_json())
    except OSError as error:
        raise HarnessError(f"can't write {path}: {error.strerror}") from None
    return taken
