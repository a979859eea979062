"""What the controller settles before the first episode: the manifest, the folder, and what to resume."""

import os
from functools import cache
from pathlib import Path

import pytest

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.errors import CaseError
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.results.store.describing import new_manifest
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, Shard
from pytest_diagbench.results.store.resuming import Unfinished


def manifest_of(config: pytest.Config, run: Run, shard: Shard | None) -> Manifest:
    settings = run.settings
    selection = {
        "the path": " ".join(sorted(map(os.path.normpath, run.paths))),
        "-k": config.option.keyword,
        "-m": config.option.markexpr,
    }
    options = {
        "agents": list(settings.agents),
        "models": list(map(str, settings.models)),
        "tiers": settings.tiers,
        "backend": run.backend,
        "seeds": settings.seeds,
        "repeat": settings.repeat,
    }
    given = {name: text for name, text in selection.items() if text}
    return new_manifest(settings.terms, options, selection=given, shard=shard)


def out_path(run: Run, manifest: Manifest) -> Path:
    return run.settings.here / Path(run.settings.out or f"reports/{manifest.run}").expanduser()


class CurrentCases:
    """The cases under the run's paths, since under xdist the controller never sees the items."""

    def __init__(self, run: Run) -> None:
        self._folders = {folder.name: folder for folder in reversed(list(run.case_folders()))}
        self.load = cache(self._load)
        self._digest = cache(self._digest_of)

    def _load(self, name: str) -> Case:
        return load_case(self._folders[name])

    def _digest_of(self, name: str, seed: int) -> str | None:
        try:
            return variant(self.load(name), seed).digest if name in self._folders else None
        except CaseError:
            return None

    def match(self, episode: EpisodeRecord) -> bool:
        digest = self._digest(episode.case, episode.seed)
        return digest is not None and digest == episode.case_hash

    def changed(self, unfinished: Unfinished) -> list[str]:
        """Of those that have scores: one that gave only errors may have been mended."""
        episodes = (detail.episode for detail in unfinished.finished.values())
        return sorted({episode.case for episode in episodes if not self.match(episode)})
