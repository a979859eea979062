"""Whether a case can be solved from its telemetry."""

import re
from collections.abc import Iterator, Mapping

from pytest_diagbench.cases.case import Case
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.telemetry.capture import partial_files


def missing_clues(case: Case, full: Mapping[str, str]) -> Iterator[str]:
    """Yield a complaint for each cause whose clues are not in the full tier's files."""
    for cause in case.truth.causes:
        if case.spec.task == "rca" and not cause.clues:
            yield f"{cause.code} has no `clues` in ground_truth.yaml, so nothing shows that it can be found"
        for clue in cause.clues:
            if clue.file not in full:
                yield f"{cause.code}: there is no file {clue.file}; there are {', '.join(sorted(full))}"
            elif not clue.pattern.search(full[clue.file]) and not _in_a_line(clue.pattern, full[clue.file]):
                yield f"{cause.code}: nothing in {clue.file} matches `{clue.pattern.pattern}`"


def _in_a_line(pattern: re.Pattern[str], text: str) -> bool:
    return any(pattern.search(line) for line in text.splitlines())


def beyond_log_and_activity(case: Case, partial: Mapping[str, str]) -> list[str]:
    """Return the files of the partial tier that are neither the log nor the activity."""
    engine = get_engine(case.spec.engine)
    return sorted(set(partial) - partial_files(engine))
