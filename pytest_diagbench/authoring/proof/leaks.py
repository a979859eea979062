"""Looking for the answer in what an agent can see."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.faults.fault import Fault

# Statements like BEGIN, or ANALYZE with a table, are everyone's words.
_FEWEST_TOKENS = 3


def _squeezed(text: str) -> str:
    """The same whatever the letter case, spacing or quoting, which logs and CSV files change."""
    return "".join(text.lower().translate(dict.fromkeys(map(ord, "\"'`"))).split())


def find_leaks(fault: Fault, brief: Brief) -> Iterator[str]:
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
    secrets = {"the case's name": case.name, "the ground truth's summary": case.truth.summary}
    for index, step in enumerate(case.spec.fault):
        for statement in server.split(step.sql or "") if not step.session else ():
            if len(statement.tokens) >= _FEWEST_TOKENS and _squeezed(statement.text) not in public:
                secrets[f"`{statement.headline}` of fault[{index}]"] = statement.text
    for place, text in places.items():
        haystack = _squeezed(text)
        yield from (
            f"{place} holds {what}" for what, secret in secrets.items() if _squeezed(secret) in haystack
        )
