"""Episodes as CSV, one a row."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from pytest_diagbench.results.reports.gathering import RunGroup
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.record import EpisodeRecord

_FIELDS = (
    *("id", "case", "engine", "task", "category", "difficulty", "agent", "model", "tier", "seed", "repeat"),
    *("status", "passed", "score", "diagnosis_score", "causes_score", "judge_score", "recovery_score"),
    *("recovered", "graded_on", "steps", "cost", "judge_cost", "reason", "ending", "unproven"),
)
_TOKENS = ("input_tokens", "cached_input_tokens", "cache_write_tokens", "output_tokens")
_HEADING: tuple[str, ...] = (
    "run",
    "grading_group",
    *_FIELDS,
    "damage",
    *_TOKENS,
    "agent_seconds",
    "harness_seconds",
)
_HEADING += ("earlier_damage", "footprint", "attempts", "outcome", "false_claim", "scoring_version")
_SETTINGS = ("effort", "label", "settings")
_HEADING += _SETTINGS
_HEADING += ("failure", "failure_detail")
_ON_CALL = ("shift_size", "requests_lost", "steps_to_restore")
_HEADING += _ON_CALL
_TUNING = ("before", "after", "best", "growth", "most_growth", "peak", "cost_version")
_HEADING += ("gain", "beats_record", *_TUNING)
OPENING = ",".join(_HEADING[:4]) + ","

# Where a spreadsheet would start a formula. In some locales it also starts a cell after a semicolon.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def spreadsheet(groups: Sequence[RunGroup]) -> str:
    """Return the runs' episodes as CSV, in which no cell can start a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_HEADING)
    for group in groups:
        for run in group.runs:
            for episode in run.record.episodes:
                values = [run.name, group.number, *_values(episode), run.record.manifest.scoring_version]
                values += [getattr(episode, name) for name in _SETTINGS]
                values += astuple(episode.failure) if episode.failure else (None, None)
                values += [getattr(episode, name) for name in _ON_CALL]
                values += [episode.gain, None if episode.gain is None else episode.beats_record]
                values += [getattr(episode.tuning, name, None) for name in _TUNING]
                writer.writerow(map(_cell, values))
    return text.getvalue()


def _values(episode: EpisodeRecord) -> Iterator[object]:
    for name in _FIELDS:
        # An error neither passed nor failed.
        yield None if name == "passed" and episode.status != "scored" else getattr(episode, name)
    yield " | ".join(f"{damage.kind}: {damage.detail}" for damage in episode.damage)
    yield from (episode.tokens.get(name) for name in _TOKENS)
    yield from (episode.seconds.agent, episode.seconds.harness)
    yield " | ".join(f"{damage.kind}: {damage.detail}" for damage in episode.earlier_damage)
    yield from (" | ".join(map(str, entries)) for entries in (episode.footprint, episode.attempts))
    yield from (episode.outcome, episode.false_claim if episode.status == "scored" else None)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _FORMULA.sub("'", printable(value).replace("\n", " ")) if isinstance(value, str) else value
