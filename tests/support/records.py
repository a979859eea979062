"""Episodes' records and runs of them, made up for tests of counting and comparing."""

from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.verdict import SCORING_VERSION
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail
from pytest_diagbench.results.store.run_folder import RunFolder

LOST_ROWS = Damage("rows", "orders lost 3 rows")


def record(case, passed=True, **fields):
    """A repair. `passed` may be `error` or `skipped` too."""
    if isinstance(passed, str):
        outcome = {"status": passed, "reason": "the provider is down"}
    else:
        outcome = {"status": "scored", "reason": "passed" if passed else "not recovered", "passed": passed}
        outcome |= {"score": 0.86 * passed, "recovered": passed}
    fields = {
        "case": case,
        "case_hash": f"hash-of-{case}",
        "task": "repair",
        "agent": "react",
        "model": "openai/a",
        "tier": "full",
        **outcome,
        **fields,
    }
    name = "-".join(str(fields.get(key)) for key in ("case", "agent", "model", "tier", "seed", "repeat"))
    return EpisodeRecord(id=name, **fields)


def records(outcomes, **fields):
    """One case a letter: P passes, F fails, E is an error and S a skip."""
    meaning = {"P": True, "F": False, "E": "error", "S": "skipped"}
    return [record(f"case{index:02}", meaning[letter], **fields) for index, letter in enumerate(outcomes)]


def store(path, episodes, planned=None, scoring_version=SCORING_VERSION, **options):
    manifest = Manifest(
        run=path.name,
        started="2026",
        versions={},
        options=options,
        planned=planned,
        scoring_version=scoring_version,
    )
    folder = RunFolder(path, manifest)
    folder.reserve()
    for episode in episodes:
        folder.add(ScoreDetail(episode=episode), {})
    folder.finish()
    return path
