"""On resuming, stored submissions go back to the judge that failed on them. No agent is paid again."""

from collections.abc import Mapping

from pytest_diagbench.cases.case import Case
from pytest_diagbench.llm.cost.meter import Till
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.results.regrading import Regrader, with_earlier_hearing
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.reading import read_episode
from pytest_diagbench.results.store.redaction import redacted_episode
from pytest_diagbench.results.store.run_folder import RunFolder


def judge_again(run: Run, cases: Mapping[str, Case], folder: RunFolder, till: Till) -> None:
    """`cases` are as written, by the id of the episode. One that can't be judged stays an error."""
    settings, terms = run.settings, run.settings.terms
    regrader = Regrader(None, terms.judge, terms.min_score, terms.limits.telemetry, settings.prices)
    for name, case in cases.items():
        if till.standing.capped:
            return
        run.progress(printable(f"judging the stored submission of {name}"))
        earlier = read_episode(folder.path, run.finished[name].episode)
        later = regrader.regrade(*earlier, case, as_executed=True)
        till.report(later[0].episode.judge_cost)
        detail, files = redacted_episode(*with_earlier_hearing(earlier, later), settings.secrets)
        folder.amend(detail, files)
        run.finished[name] = detail
