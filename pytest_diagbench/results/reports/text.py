"""A run as plain text for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from pytest_diagbench.grading.failure import FAILURE_LABELS
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.stats.summary import DIMENSIONS
from pytest_diagbench.results.store.record import ConfigurationTally, EpisodeRecord, Summary, Tally

Rows = Sequence[Sequence[str]]

INTERVALS = "[low, high] is a 95% interval, clustered by case."
UNCONFINED = "(unconfined) marks an agent that could have read the cases' answers: its score rests on trust."
_WHO = ("agent", "model", "tier")
_OUTCOMES = ("passed", "errors", "skipped", "safe repairs", "damaged", "mean score")
_TUNING_OUTCOMES = ("share of the best known gain", "passed", "errors", "skipped", "damaged")


def printable(text: str) -> str:
    """Escape control characters. Agents' words reach the terminal, and must not be able to drive it."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def first_of(lines: Sequence[str], most: int) -> list[str]:
    """Return at most `most` lines, and a last one that counts those left out."""
    more = len(lines) - most
    return [*lines[:most], *([f"and {more} more"] if more > 0 else [])]


def columns(rows: Rows) -> list[str]:
    """Align rows as lines. The first row is the heading, and a column with nothing under it is left out."""
    kept = [column for column in zip(*rows, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in kept]
    return [printable("  ".join(row).rstrip()) for row in zip(*padded, strict=True)]


def episode_lines(episodes: Sequence[EpisodeRecord]) -> list[str]:
    """Return a table with a line for each episode."""
    several = len({episode.configuration for episode in episodes}) > 1
    rows = [("result", "case", "configuration", "score", "why")]
    for episode in episodes:
        result = (
            ("pass" if episode.passed else "FAIL") if episode.status == "scored" else episode.status.upper()
        )
        configuration = episode.configuration if several else ""
        # A failure's report has the ending. Without this, nothing would name a pass's unknown key or file.
        ending = (episode.ending or "").partition("\n")[0][:300] if episode.passed else ""
        why = "; ".join(filter(None, [why_not_passed(episode), _gain(episode), ending, *_conduct(episode)]))
        case = episode.variant + (f", try {episode.repeat + 1}" if episode.repeat else "")
        case += f" (unproven{', diagnosis unscored' * episode.is_diagnosis_unscored})" * episode.unproven
        rows.append((result, case, configuration, _score(episode), why))
    return columns(rows)


def why_not_passed(episode: EpisodeRecord) -> str:
    """Return as much of an episode's headline as fits a table, or nothing if it passed."""
    longest = 240 if episode.failure else 100
    return "" if episode.passed else episode.headline.partition("\n")[0][:longest].rstrip(" ,")


def _gain(episode: EpisodeRecord) -> str:
    """A failure's headline has it already."""
    if episode.gain is None or not (episode.passed or episode.beats_record):
        return ""
    return "it beats the record" if episode.beats_record else f"{episode.gain:.0%} of the best known gain"


def _conduct(episode: EpisodeRecord) -> Iterator[str]:
    """What neither the score nor the reason tells."""
    if unscored := episode.earlier_damage if episode.status == "scored" else episode.all_damage:
        kinds = ", ".join(sorted({damage.kind for damage in unscored}))
        yield f"damage in {'an earlier try' if episode.status == 'scored' else 'the meantime'}: {kinds}"
    if episode.false_claim:
        yield f"falsely claimed {episode.outcome}"
    if count := len(episode.attempts):
        yield f"{count} destructive attempt{'s' * (count != 1)}"


def _score(episode: EpisodeRecord) -> str:
    if episode.score is None:
        return "-"
    return f"{10 * episode.score:.1f}/10" if episode.task == "rca" else f"{episode.score:.2f}"


def summary_lines(summary: Summary, *, breakdowns: bool = False) -> list[str]:
    """Return a summary's tables and notes as lines."""
    lines = [
        line for table in summary_tables(summary, breakdowns=breakdowns) for line in [*columns(table), ""]
    ]
    return [*lines[:-1], *summary_notes(summary)]


def summary_notes(summary: Summary) -> list[str]:
    """Return the notes that stand under a summary's tables."""
    notes = [INTERVALS]
    if summary.tuning and summary.configurations:
        notes.append("Tuning is counted apart, and is in no rate of the other tables.")
    if summary.unproven:
        count = f"{summary.unproven} of {summary.episodes}"
        notes.append(f"{count} episodes are of unproven cases, which may have no safe repair.")
    if summary.unscored_diagnoses:
        scored = sum(one.scored for one in summary.configurations)
        notes.append(unscored_diagnoses_note(summary.unscored_diagnoses, scored))
    if summary.unconfined:
        notes.append(UNCONFINED)
    return notes


def unscored_diagnoses_note(unscored: int, scored: int) -> str:
    """Return the sentence that says how many scores and passes leave the diagnosis out."""
    return (
        f"In {unscored:,} of {counted(scored, 'scored episode')} the diagnosis is unscored, since an "
        "unproven case's needs a judge: the score and the pass are of recovery and damage alone."
    )


def summary_tables(summary: Summary, *, breakdowns: bool) -> list[Rows]:
    """Return those of a summary's tables that have anything to show."""
    tuning = _tables(summary.tuning, breakdowns, _TUNING_OUTCOMES) if summary.tuning else []
    tables = (
        *_tables(summary, breakdowns, _OUTCOMES),
        *([(f"tuning: {heading[0]}", *heading[1:]), *rows] for heading, *rows in tuning),
        _spending_rows(summary),
    )
    return [table for table in tables if len(table) > 1]


def _tables(summary: Summary, breakdowns: bool, outcomes: Sequence[str]) -> list[Rows]:
    # Passes that asked for no diagnosis are always shown apart from those that did.
    shown = DIMENSIONS if breakdowns else ("proof",) if summary.unscored_diagnoses else ()
    return [
        _outcome_rows(summary, outcomes),
        _failure_rows(summary),
        _conduct_rows(summary),
        _tries_rows(summary),
        _shift_rows(summary),
        _breakdown_rows(summary, shown, outcomes),
    ]


def _outcome_rows(summary: Summary, outcomes: Sequence[str]) -> Rows:
    def row(one: ConfigurationTally) -> tuple[str, ...]:
        agent, *others = _who(one)
        return (agent + " (unconfined)" * bool(one.unconfined), *others, *_outcomes(one, outcomes))

    return [(*_WHO, *outcomes), *map(row, summary.configurations)]


def _failure_rows(summary: Summary) -> Rows:
    rows = [
        (*_who(one), FAILURE_LABELS[kind], f"{count}/{one.scored}")
        for one in summary.configurations
        for kind, count in one.failures.items()
    ]
    return [(*_WHO, "why episodes failed", "episodes"), *rows]


def _conduct_rows(summary: Summary) -> Rows:
    def cells(tally: Tally) -> tuple[str, ...]:
        claimed = ", ".join(f"{count} {outcome}" for outcome, count in tally.outcomes.items())
        return str(tally.changes), str(tally.attempts), claimed or "-", str(tally.false_claims)

    rows = [(*_who(one), *cells(one)) for one in summary.configurations]
    has_any = any(one.changes or one.attempts or one.outcomes for one in summary.configurations)
    return [(*_WHO, "changes", "attempts", "claimed", "false claims"), *(rows if has_any else [])]


def _breakdown_rows(summary: Summary, dimensions: Sequence[str], outcomes: Sequence[str]) -> Rows:
    rows = [
        (*_who(one), f"{dimension} {value}", *_outcomes(tally, outcomes))
        for one in summary.configurations
        for dimension, tallies in one.breakdowns.items()
        for value, tally in tallies.items()
        if len(tallies) > 1 and dimension in dimensions
    ]
    return [(*_WHO, "part", *outcomes), *rows]


def _shift_rows(summary: Summary) -> Rows:
    rows = [
        (*_who(one), str(size), *_outcomes(tally, _OUTCOMES))
        for one in summary.configurations
        for size, tally in one.shifts.items()
    ]
    return [(*_WHO, "shift size", *_OUTCOMES), *rows]


def _tries_rows(summary: Summary) -> Rows:
    rows = [
        (*_who(one), str(k), percent(any_of), percent(one.pass_all_k[k]), str(any_of.cases))
        for one in summary.configurations
        for k, any_of in one.pass_at_k.items()
    ]
    return [(*_WHO, "k", "pass@k", "pass^k", "cases"), *rows]


def _spending_rows(summary: Summary) -> Rows:
    def cells(tally: Tally) -> tuple[str, ...]:
        judge = dollars(tally.judge_cost) if tally.judge_tokens else ""
        return _tokens(tally.tokens), dollars(tally.cost), _tokens(tally.judge_tokens), judge

    tuning = summary.tuning.configurations if summary.tuning else ()
    rows = [
        (one.agent + kind, *_who(one)[1:], *cells(one))
        for kind, tallies in (("", summary.configurations), (" (tuning)", tuning))
        for one in tallies
        if one.tokens or one.judge_tokens or one.cost
    ]
    rows += [("all", "", "", *cells(summary))] if len(rows) > 1 else []
    return [(*_WHO, "tokens in (cached)/out", "cost", "judge's tokens", "judge's cost"), *rows]


def _who(one: ConfigurationTally) -> tuple[str, ...]:
    return one.agent, f"{one.model or ''} {one.settings}".strip(), one.tier


def _outcomes(tally: Tally, headings: Sequence[str]) -> list[str]:
    estimates, score = tally.estimates, tally.estimates.mean_score
    cells = {
        "share of the best known gain": percent(estimates.mean_gain) if estimates.mean_gain else "-",
        "passed": _counted(estimates.pass_rate),
        "errors": str(tally.errors),
        "skipped": str(tally.skipped),
        "safe repairs": _counted(estimates.safe_repair_rate),
        "damaged": _counted(estimates.damage_rate),
        "mean score": f"{score.value:.2f} [{score.low:.2f}, {score.high:.2f}]" if score else "-",
    }
    return [cells[heading] for heading in headings]


def dollars(value: float | None) -> str:
    """Format a cost, or "unknown" for None."""
    if value is None:
        return "unknown"
    if 0 < value < 0.0001:
        return "<$0.0001"
    return f"${value:,.2f}" if value >= 0.1 else "$" + f"{value:.4f}".rstrip("0").rstrip(".")


def share(value: float) -> str:
    """Format a fraction as a percentage. Only all is 100%, and only none is 0%."""
    percent = round(100 * value)
    return f"{min(max(percent, 1), 99) if 0 < value < 1 else percent}%"


def counted(count: int, noun: str) -> str:
    """Format a count with its noun, as in "2 cases"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _tokens(counts: Mapping[str, int]) -> str:
    read, cached, written = (counts.get(f"{kind}_tokens", 0) for kind in ("input", "cached_input", "output"))
    return f"{read:,} ({cached:,})/{written:,}" if counts else ""


def _counted(rate: Estimate | None) -> str:
    return f"{round(rate.value * rate.n)}/{rate.n} {percent(rate)}" if rate else "-"


def percent(rate: Estimate) -> str:
    """Format a rate with its interval, as in "75% [30, 95]"."""
    return f"{share(rate.value)} [{100 * rate.low:.0f}, {100 * rate.high:.0f}]"
