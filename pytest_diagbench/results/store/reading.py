"""Reading a stored run. It may have come from another machine, so nothing in it is taken on trust."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.matching import AXES
from pytest_diagbench.results.store.record import FORMAT, EpisodeRecord, Manifest, RunRecord, ScoreDetail
from pytest_diagbench.results.store.run_folder import DETAIL_FILE, RESULT_FILE

Record = TypeVar("Record", RunRecord, ScoreDetail)
MOST_MB = 1024
_SCORES = ("score", "diagnosis_score", "causes_score", "judge_score", "recovery_score")
_LARGEST = 1e15


def read_run(folder: Path) -> RunRecord:
    """Read the result file of the run in `folder`, or raise a `UsageError` that says what is wrong."""
    path = folder / RESULT_FILE
    if not path.is_file():
        what = f"holds no {RESULT_FILE}" if folder.is_dir() else "is not a folder"
        raise UsageError(f"{folder} {what}; name a run's folder, such as reports/<run id>")
    return _parse(RunRecord, path, read_text(folder, path))


def episode_folder(folder: Path, record: EpisodeRecord) -> Path:
    """Return the folder of an episode of the run in `folder`."""
    name = record.folder
    if not name or name.startswith(".") or Path(name).name != name or not name.isprintable():
        raise UsageError(f"{folder / RESULT_FILE}: episode {record.id!r} names no folder inside the run's")
    return folder / name


def read_episode(
    folder: Path, record: EpisodeRecord, *, nested: bool = True
) -> tuple[ScoreDetail, dict[str, str]]:
    """Read the detail of an episode of the run in `folder`, and its other files by relative path.

    Without `nested`, those in its subfolders, such as the telemetry, are left out.
    """
    episode = episode_folder(folder, record)
    detail = read_detail(folder, episode)
    if detail.episode.id != record.id:
        raise UsageError(f"{episode / DETAIL_FILE} is of {detail.episode.id!r}, and not of {record.id!r}")
    # Hidden files are a file manager's, or writes that were cut short.
    paths = [path for path in sorted(episode.glob("**/" * nested + "[!.]*")) if path.is_file()]
    return detail, {
        path.relative_to(episode).as_posix(): read_text(folder, path)
        for path in paths
        if path != episode / DETAIL_FILE
    }


def read_detail(folder: Path, episode: Path) -> ScoreDetail:
    """Read the detail in `episode`, a folder of the run in `folder`."""
    return _parse(ScoreDetail, episode / DETAIL_FILE, read_text(folder, episode / DETAIL_FILE))


def read_text(folder: Path, path: Path) -> str:
    """Read a file of the run in `folder`."""
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{path} is a link that leads outside {folder}; put a copy in its place")
        if path.stat().st_size > MOST_MB << 20:
            raise UsageError(f"{path} is larger than the limit of {MOST_MB:,} MiB")
        data = path.read_bytes()
        # Editors and PowerShell add a byte-order mark, or save as UTF-16. An agent's own text stays as it is.
        encoding = json.detect_encoding(data) if path.suffix == ".json" else "utf-8"
        return data.decode(encoding, errors="backslashreplace")
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}; copy the run's whole folder") from None


def _parse(kind: type[Record], path: Path, text: str) -> Record:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is cut short or is not JSON ({error}); copy the run again") from None
    stored = data.get("format") if isinstance(data, dict) else None
    if not isinstance(stored, int):
        raise UsageError(f"{path} was not written by pytest-diagbench: it has no format number")
    if stored > FORMAT:
        raise UsageError(f"{path} has format {stored}, and this version reads {FORMAT}; upgrade to read it")
    try:
        record = kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = printable(".".join(map(str, first["loc"])))
        raise UsageError(f"{path} is not as pytest-diagbench writes it: {key}: {first['msg']}") from None
    if oddity := next(_oddities(record), None):
        raise UsageError(f"{path} is not as pytest-diagbench writes it: {oddity}")
    return record


def _oddities(stored: RunRecord | ScoreDetail) -> Iterator[str]:
    """Yield the values of the right type that no run writes. Taken as they are, they could meet a gate."""
    if isinstance(stored, RunRecord):
        yield from _of_manifest(stored.manifest)
    for episode in stored.episodes if isinstance(stored, RunRecord) else [stored.episode]:
        yield from (f"episode {episode.id!r} has {what}" for what in _of_episode(episode))


def _of_episode(episode: EpisodeRecord) -> Iterator[str]:
    if not all(0 <= (getattr(episode, name) or 0) <= 1 for name in _SCORES):
        yield "a score that is not from 0 to 1"
    if episode.status == "scored" and episode.score is None:
        yield "the status scored, and no score"
    if episode.status != "scored" and (episode.passed or episode.score is not None):
        yield f"the status {episode.status}, and yet a result"
    if not _are_amounts(episode.cost, episode.judge_cost):
        yield "a cost that is no sum of money"
    if not _are_amounts(*episode.tokens.values(), *episode.judge_tokens.values(), episode.steps):
        yield "an impossible count of tokens or steps"
    if not all(abs(seconds) < _LARGEST for seconds in (episode.seconds.agent, episode.seconds.harness)):
        yield "an impossible time"


def _of_manifest(manifest: Manifest) -> Iterator[str]:
    options = manifest.options
    for axis in AXES:
        names = options.get(axis, [])
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            yield f"the option {axis} is not a list of names"
    for name in ("min_score", "telemetry_budget"):
        if not isinstance(options.get(name, 0), int | float):
            yield f"the option {name} is not a number"
    if not _are_amounts(manifest.abandoned_cost, manifest.planned, manifest.held_back):
        yield "the manifest has an impossible count or cost"
    if (shard := manifest.shard) and not 1 <= shard.index <= shard.count:
        yield f"there is no shard {shard.index}/{shard.count}"
    for part in manifest.parts:
        yield from _of_manifest(part)


def _are_amounts(*values: float | None) -> bool:
    return all(0 <= (value or 0) < _LARGEST for value in values)
