"""`playbook`: textbook checks with their usual repairs, and no model. It is the floor that a model must beat.

The checks are data, in `playbooks/<engine>.yaml`. It has only the brief and the tools.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pytest_diagbench.agents.builtin.index_advisor import advise_indexes
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import ADMIN, APP
from pytest_diagbench.cases.sql import split
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.grading.diagnosis import Cause


@dataclass(frozen=True)
class PlaybookCheck:
    """One check of a playbook.

    `query` gives a row for each finding: the object at fault, and the SQL that repairs it.

    In it, `:names` is the list of names in the workload, and `:found` is the list of what `pattern` captured
    in the `source`: what the workload printed when it was tried, or its plans.
    """

    cause: str
    finding: str
    query: str
    pattern: str = ""
    source: Literal["attempt", "plans"] = "attempt"


@dataclass(frozen=True)
class _Finding:
    check: PlaybookCheck
    objects: tuple[str, ...]
    repair: str


def playbook(brief: Brief, tools: Tools) -> Submission:
    """Try the workload, go down the list, and act on the first check that finds something."""
    if brief.task == "tune":
        return advise_indexes(brief, tools)
    if brief.task == "rca":
        return Submission(report="The playbook's checks need a live server.")
    finding = next(_Examination(brief, tools).findings(), None)
    if finding is None:
        report = "No check of the playbook found anything, so nothing was changed."
        return Submission(report=report, outcome="escalated")
    report = (
        f"{finding.check.finding} Found on: {', '.join(finding.objects)}.\n\n```sql\n{finding.repair}\n```\n"
    )
    causes = (Cause(finding.check.cause, finding.objects),)
    if brief.access == "readonly":
        return Submission(causes, report, outcome="resolved", sql=finding.repair)
    result = tools.sql(finding.repair)
    report += f"\nThe server answered:\n\n```\n{result.text}\n```\n"
    return Submission(causes, report, outcome="escalated" if result.is_error else "resolved")


class _Examination:
    def __init__(self, brief: Brief, tools: Tools) -> None:
        self._brief = brief
        self._tools = tools
        self._engine = get_engine(brief.engine)
        statements = split(brief.workload, self._engine.dialect)
        self._reads = [statement for statement in statements if statement.verb in ("SELECT", "WITH")]
        self._account = ADMIN if brief.access == "readonly" else APP

    def findings(self) -> Iterator[_Finding]:
        path = Path(__file__).parent / "playbooks" / f"{self._brief.engine}.yaml"
        names = _sql_list(re.findall(r"[a-z_]\w*", self._brief.workload.lower()))
        for check in YamlFile(path).parse(list[PlaybookCheck]):
            if self._tools.steps_left <= 1:
                return  # The last step is for the repair.
            text = self._plans if check.source == "plans" else self._attempt
            found = [".".join(filter(None, match.groups())) for match in re.finditer(check.pattern, text)]
            if check.pattern and not found:
                continue
            query = check.query.replace(":names", names).replace(":found", _sql_list(found))
            if rows := self._tools.sql(query, account=ADMIN).rows:
                objects, repairs = (tuple(dict.fromkeys(str(row[i]) for row in rows)) for i in (0, 1))
                yield _Finding(check, objects, ";\n".join(repairs))

    @cached_property
    def _attempt(self) -> str:
        # An advisor can try only the reads.
        reads = "\n;\n".join(statement.text for statement in self._reads)
        sql = reads if self._brief.access == "readonly" else f"{self._brief.init}\n;\n{self._brief.workload}"
        if not sql:
            return ""
        attempt = self._tools.sql(sql, account=self._account)
        if attempt.is_error:
            self._tools.sql("ROLLBACK", account=self._account)
        return attempt.text if attempt.is_error else ""

    @cached_property
    def _plans(self) -> str:
        if self._attempt or not self._reads:
            return ""
        plans = "\n;\n".join(
            self._engine.statements.explain_sql(statement, analyze=False) for statement in self._reads
        )
        return self._tools.sql(plans, account=self._account).text


def _sql_list(words: list[str]) -> str:
    safe = sorted({word for word in words if re.fullmatch(r"[\w.$]*", word)} or {""})
    return "(" + ", ".join(f"'{word}'" for word in safe) + ")"
