"""Make a result of tuning its case's new record, once it is proven safe, exact and cheaper."""

import argparse
import json
import os
import shlex
from pathlib import Path

from pytest_diagbench.authoring.tuning_records.promoting import NewRecord
from pytest_diagbench.authoring.tuning_records.script import RecordScript, draft_script
from pytest_diagbench.cases.discovery import cases_under, corpus, corpus_path, find_cases
from pytest_diagbench.cases.files import read_text, suggest
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.server_choice import on_server
from pytest_diagbench.cli.options import chosen_builds, declare_backend, declare_server, lazy_bench
from pytest_diagbench.engines import NAMES, get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.submission import SCRIPT_FILE, SQL_FILE
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.errors import CaseError, HarnessError, UsageError
from pytest_diagbench.results.reports.records import record_breakers, record_command
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.finding import cases_of
from pytest_diagbench.results.store.reading import read_episode, read_run
from pytest_diagbench.results.store.record import EpisodeRecord
from pytest_diagbench.results.store.work import read_work


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add("run", metavar="RUN", type=Path, help="a run's folder, which is only read")
    add("episode", metavar="EPISODE", nargs="?", help="its id (default: the one that beats a record by most)")
    add("--script", metavar="FILE", type=Path, help="a .sql or .sh file, in place of the episode's own work")
    add("--show", action="store_true", help="only print the script, as for editing it")
    add("--keep-old", metavar="NAME", help="keep the old record as a fix of this name")
    add(
        "--cases",
        metavar="PATH",
        action="append",
        default=[],
        help="where the case is. May be repeated (default: below this folder)",
    )
    add("-j", "--jobs", type=int, default=os.cpu_count() or 1, help="trials at a time")
    declare_server(parser)
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Prove the script and write it. If it is refused, the case stays as it was."""
    if options.jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    episode = _episode(options.run, options.episode)
    draft = _given(options.script) if options.script else _drafted(options.run, episode)
    if options.show:
        print("\t".join(map(printable, draft.text.split("\t"))), end="")
        return 0
    case = _case(episode, options)
    record = NewRecord(case, draft, options.keep_old)
    try:
        # The script is a model's, or came with a run from elsewhere.
        old, new = record.prove(lazy_bench(options, trusted=False), options.jobs)
    except CaseError as error:
        hint = "" if options.script else " --show prints the script, and --script takes a corrected one."
        raise CaseError(f"{error}\nThe record stays as it was.{hint}") from None
    except SqlError as error:
        raise HarnessError(f"a server failed during the proof: {error}") from error
    record.write()
    regrade = shlex.join(["diagbench", "regrade", str(options.run), f"--cases={case.folder}"])
    lines = [
        f"{record.path} is the new record: {new:,.0f}, where the best known was {old:,.0f}",
        "Read it before you commit it: a case's fixes may run with no sandbox.",
        f"Score earlier runs against it, as with: {regrade}",
    ]
    print(printable("\n".join(lines)))
    return 0


def _episode(folder: Path, name: str | None) -> EpisodeRecord:
    episodes = {episode.id: episode for episode in read_run(folder).episodes}
    if name is None:
        if not (best := record_breakers(list(episodes.values()))):
            raise UsageError(f"no episode of {folder} beats a record")
        if len(best) > 1:
            commands = "".join(f"\n  {record_command(folder, episode)}" for episode in best)
            raise UsageError(f"{folder} beats {len(best)} records; name an episode:{commands}")
        return best[0]
    if name not in episodes:
        raise UsageError(f"{folder} has no episode {name}{suggest(name, list(episodes))}")
    if not episodes[name].is_tuning:
        raise UsageError(f"{name} is no episode of tuning, and only those have records")
    return episodes[name]


def _given(path: Path) -> RecordScript:
    if path.suffix not in (".sql", ".sh"):
        raise UsageError(f"--script: {path} must be named NAME.sql or NAME.sh")
    try:
        return RecordScript(read_text(path), path.suffix == ".sql")
    except CaseError as error:
        raise UsageError(f"--script: {error}") from None


def _drafted(folder: Path, episode: EpisodeRecord) -> RecordScript:
    detail, files = read_episode(folder, episode)
    if not detail.grounds or episode.engine not in NAMES:
        raise UsageError(f"{episode.id} has no work to make a record of: {episode.reason}")
    if {SCRIPT_FILE, SQL_FILE} & set(detail.grounds.redacted):
        raise UsageError(f"a secret was redacted from the script of {episode.id}; give one with --script")
    submission, _ = read_work(files, detail.grounds)
    return draft_script(json.loads(files[TRANSCRIPT_FILE])["events"], submission, get_engine(episode.engine))


def _case(episode: EpisodeRecord, options: argparse.Namespace) -> TuningCase:
    """A copy of the user's comes before the corpus, which is never written to."""
    near = find_cases(options.cases) if options.cases else list(cases_under(Path.cwd()))
    own = [folder for folder in near if folder.name == episode.case and not corpus_path(folder.resolve())]
    case = cases_of([episode], own or (near if options.cases else corpus()))[episode.case]
    if corpus_path(case.folder.resolve()):
        name = shlex.quote(case.name)
        raise UsageError(
            f"{case.name} ships with pytest-diagbench, whose corpus is never written to. Copy it with "
            f"`diagbench new cases/{name} --like {name}`, and add --cases=cases"
        )
    if not isinstance(placed := on_server(case, chosen_builds(options)), TuningCase):
        raise UsageError(f"{case.folder} is no case of tuning; name the right folder with --cases")
    return placed
