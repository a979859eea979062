"""Cases whose results or rows may depend on today's date."""

import re
from datetime import UTC, date, datetime

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.dumps.dump import Dump

CLOCK = re.compile(
    r"\b(current_date|(current|local)_?timestamp|localtime|utc_(date|timestamp))\b"
    r"|\b(now|curdate|sysdate|age|(clock|statement|transaction|unix)_timestamp)\s*\("
    r"|'(now|today|yesterday|tomorrow)'"
    r"|(\$\(|`)date\b",
    re.IGNORECASE,
)
"""Finds what reads the date or the time, in SQL or in a script."""


def today() -> date:
    """Return the servers' date. They all run in UTC."""
    return datetime.now(UTC).date()


def day_of(case: Case) -> date | None:
    """Return today's date if the case may read it. What is measured of such a case holds for that day."""
    fixes = [source for fix in case.fixes for source in (fix.source, fix.workload)]
    sources = [*case.layers, case.workload, case.init, case.holdout, *case.fault_files, *fixes]
    steps = [step.sql or step.shell or "" for step in case.spec.fault]
    texts = [*steps, *(source.text for source in sources if source)]
    # Only a part of a dump is known here.
    has_dump = case.dump or any(isinstance(layer, Dump) for layer in case.layers)
    return today() if has_dump or any(map(CLOCK.search, texts)) else None
