"""Numbers and names as the dashboard writes them."""

from datetime import UTC, datetime

from pytest_diagbench.results.reports.text import dollars as dollars
from pytest_diagbench.results.reports.text import share as share
from pytest_diagbench.results.store.record import EpisodeRecord


def result(episode: EpisodeRecord) -> str:
    if episode.status != "scored":
        return episode.status
    return "passed" if episode.passed else "damaged" if episode.damage else "failed"


def score(value: float | None, task: str | None = None) -> str:
    if value is None:
        return "\N{EN DASH}"
    return f"{10 * value:.1f}/10" if task == "rca" else f"{value:.2f}"


def number(value: float | None) -> str:
    return "not measured" if value is None else f"{value:,.10g}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds // 60:,.0f} min {seconds % 60 // 1:.0f} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def moment(stamp: str) -> str:
    try:
        return f"{datetime.fromisoformat(stamp).astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    except (ValueError, OverflowError):
        return stamp


def words(name: str) -> str:
    return name.replace("_", " ")
