"""Storing the one episode of `diagbench mcp` as a run like any other."""

import os
from pathlib import Path

from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.models import environment, secrets
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.store.describing import detail_of, new_manifest
from pytest_diagbench.results.store.redaction import redacted_episode
from pytest_diagbench.results.store.run_folder import RESULT_FILE, RunFolder


class ServedRun:
    """The run folder of `diagbench mcp`."""

    def __init__(self, path: Path, agent: str, backend: str, case: Case, seed: int, terms: Terms) -> None:
        """Check the folder but write nothing, since the client may never call a tool."""
        self._path = path.expanduser().absolute()
        self._agent, self._backend, self._case, self._terms = agent, backend, case, terms
        self._seed = seed
        self._secrets = secrets(environment(Path.cwd()))
        self._folder: RunFolder | None = None
        self._require_free()

    def reserve(self) -> None:
        """Create the folder, so that a failure to write shows before the episode."""
        self._require_free()
        matrix = {"agents": [self._agent], "models": [], "tiers": [self._terms.tier], "seeds": [self._seed]}
        options = {**matrix, "backend": self._backend, "repeat": 1}
        folder = RunFolder(self._path, new_manifest(self._terms, options, planned=1))
        folder.reserve()
        self._folder = folder

    def write(self, episode: Episode | None, failure: str, backend: str | None, seconds: float) -> list[str]:
        """Store the episode, and return the lines that say where, if the folder was reserved."""
        if self._folder is None:
            return []
        case, verdict = self._case, episode.verdict if episode else None
        seed = f"-seed{self._seed}" if self._seed else ""
        fields = {
            "id": f"{case.name}-{self._agent}-{self._terms.tier}{seed}",
            "case": case.name,
            "agent": self._agent,
            "model": None,
            "seed": self._seed,
            "backend": backend,
            "unconfined": "an MCP client runs outside the harness",
            "status": "scored" if verdict else "error",
            "reason": verdict.headline if verdict else failure,
        }
        detail = detail_of(case, self._terms, episode, seconds, fields)
        self._folder.add(*redacted_episode(detail, episode.files() if episode else {}, self._secrets))
        self._folder.finish()
        return publish(self._path, Path.cwd())

    def _require_free(self) -> None:
        if (self._path / RESULT_FILE).exists():
            raise UsageError(f"{self._path} holds a run already; give -o another folder")
        nearest = next(path for path in (self._path, *self._path.parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise UsageError(f"can't write to {self._path}; give -o another folder")
