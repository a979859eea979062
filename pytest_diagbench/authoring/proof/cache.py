"""The proofs that have passed, kept in the cache so that `diagbench check` need not run them again."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from pytest_diagbench.cache.fingerprint import EPISODE_PACKAGES, fingerprint
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.cases.case import Case, Fix
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.bench import Bench

PROOF_PACKAGES = (*EPISODE_PACKAGES, "agents/builtin", "authoring/proof")
"""All the code that a trial runs."""


class ProofKey(BaseModel):
    """All that a proof depends on."""

    case: str
    """Its name, which no agent may see."""
    content: str
    seed: int
    engine: str
    builds: tuple[str, ...]
    """The server's pinned packages, with their versions."""
    backend: str
    grader: str


class StoredProof(BaseModel):
    """A proof that passed: `proofs/HASH.json` in the cache."""

    format: Literal[1]
    key: ProofKey
    proven_on: date
    claims: dict[str, str]
    """What each trial saw, by its claim."""


class ProofCache:
    """The passes on a bench's backend. With `force` it recalls none, and still records."""

    def __init__(self, bench: Bench, *, force: bool = False) -> None:
        self._bench = bench
        self._force = force
        self._grader = fingerprint(bench.cache, PROOF_PACKAGES)

    def key(self, case: Case, seed: int) -> ProofKey:
        """Return the key of `case`, which is the variant for `seed`."""
        # The digest covers only what can change a score. A proof also tries the other fixes and every cause.
        fixes = [list(map(_content, some)) for some in (case.fixes, case.wrong_fixes, case.managed_fixes)]
        return ProofKey(
            case=case.name,
            content=content_hash(case.digest, fixes, list(case.catalogue.items()), case.spec.access),
            seed=seed,
            engine=case.spec.engine,
            builds=engine_of(case).packages,
            backend=self._bench.backend.name,
            grader=self._grader,
        )

    def recall(self, key: ProofKey) -> StoredProof | None:
        """Return the pass that is stored for `key`. One that is damaged, or in another format, is none."""
        if self._force or not self._path(key).exists():
            return None
        try:
            stored = StoredProof.model_validate_json(self._bench.cache.use(_entry(key)).read_bytes())
        except (OSError, ValidationError):
            return None
        return stored if stored.key == key else None

    def remember(self, key: ProofKey, claims: Mapping[str, str]) -> None:
        """Store a pass."""
        stored = StoredProof(format=1, key=key, proven_on=datetime.now(UTC).date(), claims=dict(claims))
        path = self._bench.cache.use(_entry(key))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, stored.model_dump_json(indent=1))
        except OSError as error:
            self._bench.progress(f"can't remember the proof of {key.case} in {path.parent}: {error.strerror}")

    def forget(self, key: ProofKey) -> None:
        """Remove an earlier pass of what has now failed."""
        try:
            if self._path(key).exists():
                self._path(key).unlink(missing_ok=True)
        except OSError as error:
            self._bench.progress(f"can't remove the earlier proof {self._path(key)}: {error.strerror}")

    def _path(self, key: ProofKey) -> Path:
        """Return an entry's path without noting a use, which would leave a trace of every miss."""
        return self._bench.cache.root / _entry(key)


def _entry(key: ProofKey) -> str:
    return f"proofs/{content_hash(key.model_dump())}.json"


def _content(fix: Fix) -> object:
    return fix.name, fix.is_sql, fix.source.text, fix.workload and fix.workload.text
