"""A play's finished episodes, which wait outside the run's folder for as long as a series is blind."""

import gzip
import json
import shutil
from collections.abc import Iterator

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel

from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.cli.play.plays import FORMAT, Play
from pytest_diagbench.cli.play.protocol import PlayAnswer
from pytest_diagbench.cli.run.served_run import ServedEpisode
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.reports.text import episode_lines, printable, summary_lines
from pytest_diagbench.results.stats.summary import summarize
from pytest_diagbench.results.store.reading import read_run
from pytest_diagbench.results.store.record import Manifest, ScoreDetail
from pytest_diagbench.results.store.run_folder import RESULT_FILE, RunFolder

KILLED = "the play's process was killed"
_SHOWN = {"case", "seed", "status", "reason", "passed", "score", "ending", "folder"}


class _Sealed(BaseModel):
    format: int = FORMAT
    detail: ScoreDetail
    files: dict[str, str]


def host_lock(play: Play) -> BaseFileLock:
    """Return the lock of whoever may write the play's run: its host, for as long as that lives."""
    return FileLock(play.folder / "lock")


def salvage(play: Play) -> None:
    """Store what was finished of a play whose host went without doing so."""
    with host_lock(play):
        if not play.ending.exists():
            has_log = play.log.exists() and play.log.stat().st_size
            SealedEpisodes(play).end(f"its process failed, as {play.log} shows" if has_log else KILLED)


class SealedEpisodes:
    """Episodes on disk, by their place in the series. They are compressed, so no search turns one up."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._folder = play.folder / "sealed"
        self._manifest = self._folder / "manifest.json"

    def begin(self, manifest: Manifest) -> None:
        """Keep the run's manifest, so that a run's folder which gets deleted can be written again."""
        self._folder.mkdir()
        write_atomically(self._manifest, manifest.model_dump_json())

    def put(self, number: int, episode: ServedEpisode) -> None:
        """Keep an episode, in place of any other of this number."""
        sealed = _Sealed(detail=episode.detail, files=dict(episode.files))
        partial = self._folder / "partial"
        partial.write_bytes(gzip.compress(sealed.model_dump_json().encode(), 1))
        partial.replace(self._folder / f"{number}.gz")

    def store(self) -> tuple[RunFolder, list[ScoreDetail]]:
        """Add to the run's folder the episodes that it lacks, and return all of them as they were played."""
        out, manifest = self._play.out, Manifest.model_validate_json(self._manifest.read_bytes())
        stored = read_run(out) if (out / RESULT_FILE).exists() else None
        if stored and stored.manifest.run != manifest.run:
            raise UsageError(f"{out} holds another run by now; move that away, and ask for the status again")
        folder = RunFolder(out, manifest, stored.episodes if stored else ())
        folder.reserve()
        details = []
        for sealed in self._read():
            details.append(sealed.detail)
            if all(sealed.detail.episode.id != record.id for record in folder.episodes):
                folder.add(sealed.detail, sealed.files)
        return folder, details

    def end(self, why: str | None) -> None:
        """Finish the run, and leave the play's last status. `why` is what cut it short, if anything."""
        folder, details = self.store()
        stored = {record.id: record for record in folder.episodes}
        records, planned = [stored[detail.episode.id] for detail in details], folder.manifest.planned
        lines = [f"Play {self._play.id} is over{f', as {why}' if why else ''}."]
        if records:
            folder.finish()
            lines += ["", *_results(details), "", *publish(folder.path, None)]
        else:
            folder.discard()
        if len(records) != planned:
            lines.append(f"{len(records)} of its {planned} episodes were played.")
        episodes = [record.model_dump(mode="json", include=_SHOWN) for record in records]
        data = {"format": FORMAT, "play": self._play.id, "state": "over", "out": str(folder.path)}
        data |= {"episodes": planned, "finished": len(records), "results": episodes}
        answer = PlayAnswer(printable("\n".join(lines)), data=data)
        write_atomically(self._play.ending, json.dumps(vars(answer)))
        shutil.rmtree(self._folder)

    def _read(self) -> Iterator[_Sealed]:
        for path in sorted(self._folder.glob("*.gz"), key=lambda path: int(path.stem)):
            yield _Sealed.model_validate_json(gzip.decompress(path.read_bytes()))


def _results(details: list[ScoreDetail]) -> list[str]:
    records = [detail.episode for detail in details]
    if len(details) == 1:
        return [f"{records[0].variant}: {ServedEpisode(details[0], {}).outcome}"]
    return [*episode_lines(records), "", *summary_lines(summarize(records))]
