"""The comments by which a DiagDBench injector says how it is to be run."""

import re
from dataclasses import dataclass

from pytest_diagbench.cases.case import Source
from pytest_diagbench.errors import CaseError

DEFAULT_SECONDS = 600
_TIMEOUT = re.compile(r"#\s*TIMEOUT THRESHOLD:\s*(\d{1,9})", re.IGNORECASE)
_READY = re.compile(r"^[ \t]*#[ \t]*EVALUATION READY PATTERN:[ \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
# A script that holds these words is ready when it prints them, without having to say so.
_CUSTOMARY = re.compile("anomaly injection active", re.IGNORECASE)


@dataclass(frozen=True)
class Directives:
    seconds: int
    ready: str | None
    """A regular expression. Once the output matches it, the script need not end."""

    @classmethod
    def of(cls, script: Source) -> "Directives":
        timeout, ready = _TIMEOUT.search(script.text), _READY.search(script.text)
        seconds = int(timeout[1]) if timeout else DEFAULT_SECONDS
        if ready is None:
            return cls(seconds, f"(?i){_CUSTOMARY.pattern}" if _CUSTOMARY.search(script.text) else None)
        try:
            return cls(seconds, re.compile(ready[1].strip()).pattern)
        except (re.error, OverflowError, RecursionError) as error:
            line = script.text.count("\n", 0, ready.start()) + 1
            raise CaseError(
                f"{script.origin}:{line}: the ready pattern is no regular expression: {error}"
            ) from None
