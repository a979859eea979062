"""Joining shards and the legs of a matrix into one run."""

import secrets
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_diagbench.cache.places import note_place
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import first_of, printable
from pytest_diagbench.results.stats.summary import total_cost
from pytest_diagbench.results.store import matching
from pytest_diagbench.results.store.reading import REBUILT, read_episode, read_reruns, read_run, read_text
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, RunRecord
from pytest_diagbench.results.store.run_folder import (
    DETAIL_FILE,
    RERUNS,
    RESULT_FILE,
    RunFolder,
    new_run_id,
    reruns_folder,
)

_MOST_CONFLICTS = 10


@dataclass(frozen=True)
class MergedRun:
    """The result of a merge, with what the user should be told of it."""

    run: RunRecord
    gaps: Sequence[str]
    """Shards that are missing and runs that are unfinished."""
    notes: Sequence[str]


def merge(folders: Sequence[Path], out: Path) -> MergedRun:
    """Write the joined run to `out`, whole or not at all."""
    runs = _read(folders)
    _require_free(out, folders)
    if conflicts := list(matching.conflicts(runs)):
        listed = first_of(conflicts, _MOST_CONFLICTS)
        raise UsageError(
            printable("\n  ".join(["these runs can't be merged; leave one out, or run it again:", *listed]))
        )
    parts: list[Manifest] = []
    gaps: list[str] = []
    for path, run in runs.items():
        if run.manifest.parts:
            parts += run.manifest.parts
            gaps += [f"run {p.run} in {path} is unfinished" for p in run.manifest.parts if not p.finished]
        else:
            why = matching.unfinished(run)
            finished = None if why else run.manifest.finished
            parts.append(run.manifest.model_copy(update={"cases": {}, "finished": finished}))
            gaps += [f"{path} is unfinished: {why}"] if why else []
    gaps += matching.missing_shards(parts)
    _write(runs, _manifest(parts, complete=not gaps), out)
    joined = read_run(out)
    notes = [f"{path}: {REBUILT}" for path, run in runs.items() if run.rebuilt]
    notes += matching.uneven_legs(joined.episodes)
    if len(backends := {episode.backend for episode in joined.episodes if episode.backend}) > 1:
        notes.append(f"episodes ran on different backends: {', '.join(sorted(backends))}")
    return MergedRun(joined, gaps, notes)


def _read(folders: Sequence[Path]) -> dict[Path, RunRecord]:
    runs: dict[Path, RunRecord] = {}
    for folder in folders:
        if any(folder.resolve() == other.resolve() for other in runs):
            raise UsageError(f"{folder} is named twice")
        runs[folder] = read_run(folder)
    return runs


def _require_free(out: Path, folders: Sequence[Path]) -> None:
    if (out / RESULT_FILE).exists():
        raise UsageError(f"{out} holds a run already; give -o a new folder")
    for folder in folders:
        if out.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{out} is inside the run {folder}; give -o a folder outside it")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} is not an empty folder; give -o a new one")


def _manifest(parts: Sequence[Manifest], complete: bool) -> Manifest:
    options = dict(parts[0].options)
    for axis in (axis for axis in matching.AXES if any(axis in part.options for part in parts)):
        options[axis] = list(dict.fromkeys(value for part in parts for value in part.options.get(axis, ())))
    options |= _listed([part.options for part in parts], matching.HOST_OPTIONS)
    planned = [part.planned for part in parts if part.planned is not None]
    return Manifest(
        run=new_run_id(),
        started=min(part.started for part in parts),
        finished=max(part.finished or "" for part in parts) if complete else None,
        versions=parts[0].versions | _listed([part.versions for part in parts], matching.HOST_VERSIONS),
        scoring_version=parts[0].scoring_version,
        options=options,
        planned=sum(planned) if complete and len(planned) == len(parts) else None,
        abandoned_cost=total_cost(part.abandoned_cost for part in parts),
        parts=tuple(parts),
    )


def _listed(tables: Sequence[Mapping[str, object]], keys: Sequence[str]) -> dict[str, str]:
    found = {key: sorted({str(table[key]) for table in tables if key in table}) for key in keys}
    return {key: ", ".join(values) for key, values in found.items() if values}


def _write(runs: Mapping[Path, RunRecord], manifest: Manifest, out: Path) -> None:
    target = out.resolve()
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        partial.mkdir(parents=True)
        folder = RunFolder(partial, manifest)
        reruns = reruns_folder(folder, [])
        for path, run in runs.items():
            _copy(path, run.episodes, folder)
            _copy(path / RERUNS, read_reruns(path), reruns)
        folder.update()
        if reruns.episodes:
            reruns.finish()
        partial.rename(target)  # Fails if another merge has filled it meanwhile.
        note_place(target)
    except OSError as error:
        raise UsageError(f"can't write to {out}: {error.strerror}; give -o another folder") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _copy(path: Path, episodes: Sequence[EpisodeRecord], folder: RunFolder) -> None:
    for record in episodes:
        folder.path.mkdir(exist_ok=True)
        detail, files = read_episode(path, record)
        folder.add(detail, files, as_written=read_text(path, path / str(record.folder) / DETAIL_FILE))
