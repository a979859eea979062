"""Whether runs may be pooled, and what is missing from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pytest_diagbench.grading.verdict import SCORING_VERSION
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, RunRecord

AXES = (
    *("agents", "models", "tiers", "efforts", "labels", "agent_options", "request_fields", "headers"),
    *("access", "servers"),
)
"""The options that tell the legs of a matrix apart."""

# These differ between the machines of one CI run, and are no part of how an episode is graded.
HOST_OPTIONS = ("backend",)
HOST_VERSIONS = ("python", "pytest")


def conflicts(runs: Mapping[Path, RunRecord]) -> Iterator[str]:
    """Yield each reason why the runs can't be pooled."""
    manifests = {path: run.manifest for path, run in runs.items()}
    (first, expected), *others = manifests.items()
    yield from filter(None, (scoring_conflict({first: expected, path: other}) for path, other in others))
    yield from _differences("option", {p: m.options for p, m in manifests.items()}, AXES + HOST_OPTIONS)
    yield from _differences("version of", {p: m.versions for p, m in manifests.items()}, HOST_VERSIONS)
    hashes: dict[str, tuple[str, Path]] = {}
    for path, manifest in manifests.items():
        for case, digest in manifest.cases.items():
            known, where = hashes.setdefault(case, (digest, path))
            if digest != known:
                yield f"case {case} differs: its hash is {known} in {where} and {digest} in {path}"
    yield from _duplicates(runs)


def scoring_conflict(manifests: Mapping[Path, Manifest] | Mapping[str, Manifest]) -> str | None:
    """Return, with the remedy, why runs were not scored by the same rules. None if they were."""
    versions = {manifest.scoring_version: name for name, manifest in manifests.items()}
    if len(versions) < 2:
        return None
    old, new = min(versions), max(versions)
    remedy = "`diagbench regrade` can bring the first up to date, or else run it again"
    return (
        f"the scoring version is {old} in {versions[old]} and {new} in {versions[new]}; "
        f"{'upgrade pytest-diagbench' if new > SCORING_VERSION else remedy}"
    )


def _differences(
    kind: str, tables: Mapping[Path, Mapping[str, object]], free: Sequence[str]
) -> Iterator[str]:
    (first, expected), *others = tables.items()
    for path, table in others:
        for key in sorted({*expected, *table}.difference(free)):
            if expected.get(key) != table.get(key):
                yield f"{kind} {key} differs: {expected.get(key)} in {first} and {table.get(key)} in {path}"


def _duplicates(runs: Mapping[Path, RunRecord]) -> Iterator[str]:
    owners: dict[str, Path] = {}
    shared: defaultdict[tuple[Path, Path], list[str]] = defaultdict(list)
    for path, run in runs.items():
        for episode in run.episodes:
            if (first := owners.setdefault(episode.id, path)) != path:
                shared[first, path].append(episode.id)
    for (first, path), ids in shared.items():
        more = f" and {len(ids) - 1} more" if len(ids) > 1 else ""
        yield f"episode {ids[0]}{more} ran in both {first} and {path}"


def unfinished(run: RunRecord) -> str | None:
    """Return why a run is incomplete, or None."""
    manifest, done = run.manifest, len(run.episodes)
    if manifest.parts and not manifest.finished:
        return "a part of it was missing or unfinished when it was merged"
    if manifest.planned is not None and done < manifest.planned:
        return f"it has {done} of its {manifest.planned} episodes"
    if manifest.held_back:
        return f"its cost cap held back {manifest.held_back} of its {done} episodes"
    return None if manifest.finished else "it was killed, or is still going"


def missing_shards(parts: Sequence[Manifest]) -> Iterator[str]:
    """Yield a message for each split of which a shard is missing."""
    splits: defaultdict[tuple[str, int], defaultdict[str | None, set[int]]]
    splits = defaultdict(lambda: defaultdict(set))
    for part in parts:
        if shard := part.shard:
            leg = " ".join(str(value) for axis in AXES for value in part.options.get(axis, ()))
            splits[leg, shard.count][shard.selection].add(shard.index)
    for (leg, count), selections in splits.items():
        # A shard that was killed early doesn't say what it split.
        unknown = selections.pop(None, set())
        hint = " (these shards split different selections of cases)" if len(selections) > 1 else ""
        for present in selections.values() or [set()]:
            if missing := [f"{i}/{count}" for i in range(1, count + 1) if i not in present | unknown]:
                yield f"shard {', '.join(missing)} of {leg} is missing{hint}"


def uneven_legs(episodes: Sequence[EpisodeRecord]) -> Iterator[str]:
    """Yield a warning for each configuration that did not run every case."""
    cases: defaultdict[str, set[str]] = defaultdict(set)
    for episode in episodes:
        cases[episode.configuration].add(episode.case)
    total = len({episode.case for episode in episodes})
    for leg, ran in sorted(cases.items()):
        if len(ran) < total:
            yield f"{leg} ran {len(ran)} of the {total} cases, so its rates can't be compared with the rest"
