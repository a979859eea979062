"""What an agent can see of a case: each cause must show there, and the answer must not."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.telemetry.capture import partial_files
from pytest_diagbench.faults.fault import Fault

# Statements like BEGIN, or ANALYZE with a table, are everyone's words.
_FEWEST_TOKENS = 3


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
    """Return the files of the partial tier that are neither the log, the activity nor the case's notes."""
    return sorted(set(partial) - partial_files(case))


def _squeezed(text: str) -> str:
    """Return `text` without the letter case, spacing and quoting that logs and CSV files change."""
    return "".join(text.lower().translate(dict.fromkeys(map(ord, "\"'`"))).split())


def is_name_secret(case: Case, database: str) -> bool:
    """Return whether a case's name may tell its answer. One that is only its database's name doesn't."""
    name = case.name.lower()
    words = {word for cause in case.truth.causes for word in cause.code.split("_")}
    return name != database.lower() or not words.isdisjoint(re.split(r"[\W_]", name))


def find_leaks(fault: Fault, brief: Brief) -> Iterator[str]:
    """Yield each place where an agent could read the case's name, its summary or the fault's SQL."""
    case, server = fault.case, fault.server
    commands = " ".join(f"/proc/{process.pid}/cmdline" for process in server.box.processes())
    places: Mapping[str, str] = {
        "the brief": replace(brief, catalogue={}).prompt,
        **{f"the telemetry's {name}": text for name, text in brief.telemetry.items()},
        "the live server's logs or statistics": server.output(server.engine.history.print_script),
        "the replica's logs or statistics": server.replica.output(server.engine.history.print_script)
        if server.replica
        else "",
        "the process list": server.output(f"cat /dev/null {commands}"),
    }
    in_the_open = [
        brief.workload,
        brief.init,
        *(stream.sql for stream in case.spec.traffic),
        *(step.sql or "" for step in case.spec.fault if step.session),
    ]
    public = _squeezed(" ".join(in_the_open))
    secrets = {"the case's name": case.name} if is_name_secret(case, server.engine.database) else {}
    secrets["the ground truth's summary"] = case.truth.summary
    for index, step in enumerate(case.spec.fault):
        for statement in server.split(step.sql or "") if not step.session else ():
            if len(statement.tokens) >= _FEWEST_TOKENS and _squeezed(statement.text) not in public:
                secrets[f"`{statement.headline}` of fault[{index}]"] = statement.text
    haystacks = {place: _squeezed(text) for place, text in places.items()}
    for what, secret in secrets.items():
        found = [place for place, haystack in haystacks.items() if _squeezed(secret) in haystack]
        if found and secret == case.name:
            yield f"{found[0]} holds {what}, {secret}. If it belongs there, rename the case's folder"
        else:
            yield from (f"{place} holds {what}" for place in found)
