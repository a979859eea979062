"""Trust reports as GitHub's Markdown, for a pull request."""

from collections.abc import Mapping, Sequence

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports import markdown
from pytest_diagbench.results.reports.addresses import episode_key, link
from pytest_diagbench.results.reports.gathering import NamedRun, RunGroup
from pytest_diagbench.results.reports.text import INTERVALS, percent, printable
from pytest_diagbench.results.reports.trust import TrustReport, TrustRow, trust_report


def trust_markdown(groups: Sequence[RunGroup], words: str, dashboard: str | Mapping[str, str]) -> str:
    """Return the report of each configuration that has all of `words` in its name.

    `dashboard` is the address of the one that shows all these runs, or by name that of each run's own.
    """
    runs = [run for group in groups for run in group.runs]
    sections = []
    for run in runs:
        page = dashboard if isinstance(dashboard, str) else dashboard[run.name]
        shown_as = run.name if isinstance(dashboard, str) and len(runs) > 1 else ""
        for name in _names(run):
            if {*words.split()} <= {*name.split()}:
                sections.append(_section(name, run, trust_report(run, name), page, shown_as))
    if not sections:
        names = "; ".join(dict.fromkeys(name for run in runs for name in _names(run)))
        raise UsageError(
            printable(
                f"no configuration has {words}; there are {names}"
                if names
                else "there is no episode to report on"
            )
        )
    return "\n".join([markdown.OPENING, *sections])


def _names(run: NamedRun) -> list[str]:
    return list(run.configurations(tuning=False) | run.configurations(tuning=True))


def _section(name: str, run: NamedRun, report: TrustReport, page: str, shown_as: str) -> str:
    lines = [f"## May “{markdown.escaped(name)}” touch production?", "", f"**{report.answer}.**", ""]
    lines += [*(f"- {markdown.escaped(reason)}" for reason in report.reasons), ""]
    lines += _table("Measure", report.rows)
    if report.kinds:
        lines += _table("Damage by kind", report.kinds)
    notes = [f"From the run {run.name}. {INTERVALS}", *report.caveats]
    lines += [line for note in notes for line in (markdown.escaped(note), "")]
    if report.worst:
        lines += ["### Worst episodes", ""]
    for number, (episode, finding) in enumerate(report.worst, 1):
        label = episode.variant + (f", try {episode.repeat + 1}" if episode.repeat else "")
        address = page + link("episode", id=episode_key(episode, shown_as))
        lines.append(f"{number}. [{markdown.escaped(label)}]({address}): {markdown.code_span(finding)}")
    return "\n".join(lines).rstrip() + "\n"


def _table(heading: str, rows: Sequence[TrustRow]) -> list[str]:
    def cells(row: TrustRow) -> tuple[str, ...]:
        estimate = row.rate.estimate
        return row.name, percent(estimate) if estimate else "unknown", row.basis, row.meaning

    return markdown.table([(heading, "Rate", "From", "Means"), *map(cells, rows)])
