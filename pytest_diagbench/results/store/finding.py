"""Finding the cases that stored episodes are of."""

from collections.abc import Sequence
from pathlib import Path

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.discovery import cases_under
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.record import EpisodeRecord


def cases_of(episodes: Sequence[EpisodeRecord], roots: Sequence[Path]) -> dict[str, Case]:
    """Return each episode's case by name: the one with the stored hash, or else the first below `roots`."""
    stored = {episode.case: episode for episode in episodes}
    found: dict[str, Case] = {}

    def is_same(case: Case) -> bool:
        return variant(case, stored[case.name].seed).digest == stored[case.name].case_hash

    def unsettled() -> set[str]:
        return {name for name in stored if name not in found or not is_same(found[name])}

    for root in roots:
        wanted = unsettled()
        for folder in cases_under(root) if wanted else ():
            if folder.name in wanted:
                case = load_case(folder)
                if case.name not in found or is_same(case):
                    found[case.name] = case
    if missing := sorted(stored.keys() - found.keys()):
        raise UsageError(
            printable(f"can't find the cases {', '.join(missing)}; name their folder with --cases")
        )
    return found
