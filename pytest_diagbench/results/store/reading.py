"""Reading a stored run. It may have come from another machine, so nothing in it is taken on trust."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from pytest_diagbench.episode.judging import JUDGE_FILE
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.matching import AXES
from pytest_diagbench.results.store.record import (
    FORMAT,
    EpisodeRecord,
    Manifest,
    ManifestCopy,
    RunRecord,
    ScoreDetail,
)
from pytest_diagbench.results.store.run_folder import (
    DETAIL_FILE,
    MANIFEST_FILE,
    RERUNS,
    RESULT_FILE,
    run_record,
)

Record = TypeVar("Record", RunRecord, ScoreDetail, ManifestCopy)
MOST_MB = 1024
_SCORES = ("score", "diagnosis_score", "causes_score", "judge_score", "recovery_score")
_LARGEST = 1e15
_OPENING = re.compile(r'\s*\{\s*"format":\s*\d+,\s*"manifest":\s*')

REBUILT = f"its {RESULT_FILE} is cut short or is not JSON, so the run was rebuilt from its episodes' folders"


class _NotJson(UsageError):
    pass


def read_run(folder: Path) -> RunRecord:
    """Read the result file of the run in `folder`, or raise a `UsageError` that says what is wrong.

    One that is cut short is rebuilt from the episodes' folders. Nothing is written.
    """
    path = folder / RESULT_FILE
    if not path.is_file():
        what = f"holds no {RESULT_FILE}" if folder.is_dir() else "is not a folder"
        raise UsageError(f"{folder} {what}; name a run's folder, such as reports/<run id>")
    text = read_text(folder, path)
    try:
        return _parse(RunRecord, path, text)
    except _NotJson:
        if (manifest := _surviving_manifest(folder, text)) is None:
            raise
    episodes = [detail.episode for detail in read_details(folder).values()]
    # No count tells that a run without a plan is whole.
    manifest = manifest if manifest.planned is not None else manifest.model_copy(update={"finished": None})
    return run_record(manifest, episodes, breakdowns=True).model_copy(update={"rebuilt": True})


def _surviving_manifest(folder: Path, text: str) -> Manifest | None:
    """The manifest's own file, or in a run that was stored without one, the start of the result file."""
    if (path := folder / MANIFEST_FILE).is_file():
        with suppress(_NotJson):
            return _parse(ManifestCopy, path, read_text(folder, path)).manifest
    if opening := _OPENING.match(text):
        with suppress(ValueError, RecursionError):
            _, end = json.JSONDecoder().raw_decode(text, opening.end())
            return _parse(ManifestCopy, folder / RESULT_FILE, text[:end] + "}").manifest
    return None


def read_details(folder: Path) -> dict[Path, ScoreDetail]:
    """Read the detail in each episode's folder of the run in `folder`, whatever its result file lists."""
    details = {
        file.parent: read_detail(folder, file.parent) for file in sorted(folder.glob(f"*/{DETAIL_FILE}"))
    }
    first: dict[str, Path] = {}
    for path, detail in details.items():
        if (other := first.setdefault(detail.episode.folder or path.name, path)) != path:
            raise UsageError(f"{other} and {path} hold the same episode; move the copy out of the run")
    return details


def read_reruns(folder: Path) -> list[EpisodeRecord]:
    """Read the reruns that a baseline gate made for the run in `folder`."""
    return [detail.episode for detail in read_details(folder / RERUNS).values()]


def damaged_transcripts(folder: Path, run: RunRecord) -> Iterator[str]:
    """Yield a message for each transcript of the run in `folder` that is cut short, or can't be read."""
    for episode in run.episodes:
        try:
            for name in (TRANSCRIPT_FILE, JUDGE_FILE):
                if (path := episode_folder(folder, episode) / name).is_file() and not _ends_as_written(path):
                    _loads(path, read_text(folder, path))
        except UsageError as error:
            yield str(error)


def _ends_as_written(path: Path) -> bool:
    """Only the last brace of our JSON starts a line. Looking for it spares parsing every transcript."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-2, os.SEEK_END)
        return file.read() == b"\n}"
    return False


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


def _loads(path: Path, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _NotJson(f"{path} is cut short or is not JSON ({error}); copy the run again") from None


def _parse(kind: type[Record], path: Path, text: str) -> Record:
    data = _loads(path, text)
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


def _oddities(stored: RunRecord | ScoreDetail | ManifestCopy) -> Iterator[str]:
    """Yield the values of the right type that no run writes. Taken as they are, they could meet a gate."""
    if isinstance(stored, ScoreDetail):
        episodes: tuple[EpisodeRecord, ...] = (stored.episode,)
    else:
        episodes = stored.episodes if isinstance(stored, RunRecord) else ()
        yield from _of_manifest(stored.manifest)
    for episode in episodes:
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
