"""Telling when a case is another one under new names."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from pygments.lexers.sql import SqlLexer
from pygments.token import Comment, Literal, Name, is_token_subtype

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage

NEAR = 0.9
"""The share of tokens that each part must have in common."""


@dataclass(frozen=True)
class Outline:
    """A case without its names and values."""

    name: str
    twin: str | None
    kind: object
    parts: tuple[tuple[str, ...], ...]
    """The workload, the fault and the reference fix."""

    @classmethod
    def of(cls, case: Case) -> "Outline":
        """Return the outline of `case`."""
        spec, fix = case.spec, case.reference
        causes = {cause.code for cause in case.truth.causes}
        kind = (spec.engine, spec.task, spec.expect, causes, {symptom.kind for symptom in spec.symptom})
        texts = (
            case.workload.text,
            ";\n".join(step.sql or step.shell or "" for step in spec.fault),
            f"{fix.source.text}\n{fix.workload.text if fix.workload else ''}" if fix else "",
        )
        if isinstance(case, Outage):  # Its workload is the application's, and its steps may only name files.
            parts = case.fault.text, "\n".join([texts[2], *case.scripts_named_in(texts[2])])
            return cls(case.name, None, (kind, case.outage.application), tuple(map(_tokens, parts)))
        return cls(case.name, spec.twin, kind, tuple(map(_tokens, texts)))

    def is_near(self, other: "Outline") -> bool:
        """Tell whether two cases are nearly the same. Twins are meant to be alike, and never are."""
        if self.kind != other.kind or self.name == other.twin or self.twin == other.name:
            return False
        pairs = zip(self.parts, other.parts, strict=True)
        return all(SequenceMatcher(None, one, two, autojunk=False).ratio() >= NEAR for one, two in pairs)


def _tokens(text: str) -> tuple[str, ...]:
    found = []
    for kind, word in SqlLexer().get_tokens(text):
        if kind is Name or is_token_subtype(kind, Literal):
            found.append("?")
        elif not is_token_subtype(kind, Comment) and word.strip(" \t\n;"):
            found.append(word.upper())
    return tuple(found)
