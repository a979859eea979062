"""Telling the data that needs a sandbox for as long as its server runs from a set-up written by hand."""

import re
from pathlib import Path

from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.discovery import corpus_path
from pytest_diagbench.cases.dumps.dump import HEADING, Dump
from pytest_diagbench.errors import Unsupported

# What the tools write even with no comments, and a part that is cut from a dump still has.
_DUMPED = re.compile(
    r"/\*M?!\d{5}|\bDEFINER\s*=\s*`|\bCOPY\b[^;\n]*\bFROM\s+stdin\b|^\\restrict\b|^-- Name: .*; Type: "
    r"|\bcheck_function_bodies\b|\bpg_catalog\.set(?:_config|val)\(",
    re.IGNORECASE | re.MULTILINE,
)
_RUNS_TEXT = re.compile(
    r"\bEXECUTE\b(?!\s+(?:ON\s|(?:FUNCTION|PROCEDURE)\s+[\w\"]))"
    r"|\b(?:query_to_xml\w*|dblink\w*|ts_stat|ts_rewrite|crosstab\d?|connectby)\"?\s*\(",
    re.IGNORECASE,
)


def refuse_dumps(case: Case) -> None:
    """Raise `Unsupported` if the case's data may hold code that no reading of it can clear.

    A trigger, a routine or a default runs whenever an episode sets it off. Landlock would not do for that: it
    lets a shell start, change any file's mode, and on most kernels connect to the host's Unix sockets.
    """
    found = [(str(case.dump), "is a dump")] if case.dump else []
    found += [(layer.origin, reason) for layer in case.layers if (reason := _doubt(layer))]
    if found:
        origin, reason = found[0]
        raise Unsupported(
            f"{origin} {reason}, and no sandbox can run here to keep its code from this host's shell and "
            "files. `diagbench doctor` says how to get one. If you trust it, ask for the backend by name: "
            "--diag-backend=process"
        )


def _doubt(script: Source) -> str | None:
    if isinstance(script, Dump) or HEADING.search(script.text.encode()) or _DUMPED.search(script.text):
        return "is a dump"
    if _RUNS_TEXT.search(script.text) and not corpus_path(Path(script.origin).resolve()):
        return "puts SQL together as it runs"
    return None
