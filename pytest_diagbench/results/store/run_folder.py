"""Writing a run's folder. Only the controller does."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path, PurePosixPath

from pytest_diagbench.cache.places import note_place
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.errors import UsageError
from pytest_diagbench.folder_lock import lock_folder, unwritable
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.results.stats.summary import summarize
from pytest_diagbench.results.store.record import (
    EpisodeRecord,
    Manifest,
    ManifestCopy,
    RunRecord,
    ScoreDetail,
)

RESULT_FILE = "evaluation_result.json"
DETAIL_FILE = "score_detail.json"
MANIFEST_FILE = "manifest.json"
RETRIED = "retried"
RERUNS = "reruns"
_LOCK = ".lock"
_OPTION = "--diag-out"
_LONGEST_NAME = 150


def now() -> str:
    """Return the time in UTC, as manifests store it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_run_id() -> str:
    """Return an id that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def require_no_run(path: Path) -> None:
    """Refuse a folder that holds a run already."""
    if (path / RESULT_FILE).exists():
        raise UsageError(
            f"{path} holds a run already; give --diag-out another folder, or finish it with --diag-resume"
        )


@contextmanager
def held(path: Path) -> Iterator[None]:
    """Keep other runs out of the folder. If it is left empty, it is removed."""
    with lock_folder(path, _LOCK, writer="run", option=_OPTION):
        try:
            yield
        finally:
            (path / _LOCK).unlink(missing_ok=True)
            with suppress(OSError):
                path.rmdir()


def _write_episode(folder: Path, detail: str, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise ValueError(f"{name} would be written outside the episode's folder")
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / relative, text)
    # Last, so that a folder which has it is complete.
    write_atomically(folder / DETAIL_FILE, detail)


def run_record(manifest: Manifest, episodes: Sequence[EpisodeRecord], *, breakdowns: bool) -> RunRecord:
    """Return the content of the result file of a run with these episodes."""
    ordered = tuple(sorted(episodes, key=lambda episode: episode.id))
    hashes = {episode.variant: episode.case_hash for episode in ordered if episode.case_hash}
    summary = summarize(ordered, breakdowns=breakdowns)
    return RunRecord(
        manifest=manifest.model_copy(update={"cases": hashes}), summary=summary, episodes=ordered
    )


class RunFolder:
    """A run's folder, open for writing: the result file, and a folder for each episode."""

    def __init__(self, path: Path, manifest: Manifest, kept: Sequence[EpisodeRecord] | None = None) -> None:
        """`kept` are the episodes of the run that the folder holds, where that one is being resumed."""
        if kept is None:
            require_no_run(path)
        self.path = path
        self.episodes = list(kept or ())
        self.manifest = manifest
        self.earlier_damage: Mapping[str, tuple[Damage, ...]] = {}
        """By id, the damage of tries that were set aside. The next try's record takes it over."""
        self._written = 0
        self._copied: Manifest | None = None

    def reserve(self, set_aside: Sequence[Path] = ()) -> None:
        """Write the result file, so that an unwritable folder is found before an episode is paid for.

        The folders in `set_aside` are moved to `retried/`.
        """
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            note_place(self.path)
            self._write()
            for folder in set_aside:
                (self.path / RETRIED).mkdir(exist_ok=True)
                names = (self.path / RETRIED / f"{folder.name}.{number}" for number in count(1))
                folder.rename(next(name for name in names if not name.exists()))
        except OSError as error:
            raise unwritable(self.path, error, _OPTION) from None

    def add(self, detail: ScoreDetail, files: Mapping[str, str], as_written: str | None = None) -> None:
        """Write an episode's folder, and list it in the result file.

        `as_written` is the detail's text in another run, which is kept where nothing in it has to change.
        """
        folder = self._new_folder(detail.episode.id)
        earlier = self.earlier_damage.get(detail.episode.id, detail.episode.earlier_damage)
        record = detail.episode.model_copy(update={"folder": folder.name, "earlier_damage": earlier})
        if as_written is None or record != detail.episode:
            as_written = detail.model_copy(update={"episode": record}).model_dump_json(indent=1)
        _write_episode(folder, as_written, files)
        self.episodes.append(record)
        # The index holds every episode, so past a hundred it is rewritten only as often as keeps that linear.
        if len(self.episodes) - self._written > self._written // 100:
            self._write()

    def amend(self, detail: ScoreDetail, files: Mapping[str, str]) -> None:
        """Write one of the run's episodes again, in its own folder."""
        record = detail.episode
        assert record.folder
        _write_episode(self.path / record.folder, detail.model_dump_json(indent=1), files)
        self.episodes = [record if one.folder == record.folder else one for one in self.episodes]

    def update(self, **manifest: object) -> None:
        """Change fields of the manifest, and write the result file in full."""
        self.manifest = self.manifest.model_copy(update=manifest)
        self._write(in_full=True)

    def finish(self) -> None:
        """Mark the run as finished."""
        self.update(finished=now())

    def discard(self) -> None:
        """Remove the files of a run that had no episode."""
        (self.path / RESULT_FILE).unlink(missing_ok=True)
        (self.path / MANIFEST_FILE).unlink(missing_ok=True)

    def _new_folder(self, episode_id: str) -> Path:
        name = re.sub(r"[^\w.-]+", "_", episode_id, flags=re.ASCII).lstrip(".")[:_LONGEST_NAME]
        if (self.path / name).exists():
            name += "-" + content_hash(episode_id, len(self.episodes))[:6]
        (self.path / name).mkdir(exist_ok=True)
        return self.path / name

    def _write(self, *, in_full: bool = False) -> None:
        run = run_record(self.manifest, self.episodes, breakdowns=in_full)
        write_atomically(self.path / RESULT_FILE, run.model_dump_json(indent=1))
        self._written = len(self.episodes)
        # All else in the result file can be rebuilt from the episodes' folders.
        if self.manifest is not self._copied:
            copy = ManifestCopy(manifest=self.manifest.model_copy(update={"cases": {}}))
            write_atomically(self.path / MANIFEST_FILE, copy.model_dump_json(indent=1))
            self._copied = self.manifest


def reruns_folder(run: RunFolder, kept: Sequence[EpisodeRecord]) -> RunFolder:
    """Return the run inside `run` that holds its gate's reruns, which so count in none of its own figures."""
    own: dict[str, object] = {
        "run": f"{run.manifest.run}-{RERUNS}",
        "finished": None,
        "planned": None,
        "held_back": 0,
    }
    own |= {"abandoned_cost": 0.0, "shard": None, "parts": ()}
    return RunFolder(run.path / RERUNS, run.manifest.model_copy(update=own), kept)
