"""What an agent hands in."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, get_args

from pydantic import BaseModel, BeforeValidator

from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.schema import ClaimedOutcome
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.grading.diagnosis import Cause

DIAGNOSIS_FILE = "diagnosis.json"
REPORT_FILE = "diagnosis_report.md"
SCRIPT_FILE = "solution_script.sh"
SQL_FILE = "solution.sql"
WORKLOAD_FILE = "optimized_verified_workload.sql"

# Under the access `managed`, a comment such as `-- server: restart` is a step of the repair.
REQUEST_START = r"\s*--\s*(server|replica):"
_PLAIN_COMMENT = re.compile(rf"(?!{REQUEST_START})\s*(#|--)", re.I)

OBJECTS_HELP = (
    "Only what is at fault, one name each: `table`, `table.column`, an index, routine, setting, account or "
    "session. Blaming a session that must be left alone fails."
)
OUTCOMES: tuple[ClaimedOutcome, ...] = get_args(ClaimedOutcome)
OUTCOME_HELP = (
    "How the incident stands: `resolved` if you repaired it, `mitigated` if you only eased it, `escalated` "
    "if you leave it to others, or `no_fault` if nothing was wrong. A false claim is recorded."
)


def _tidied(outcome: object) -> object:
    return (
        "_".join(outcome.lower().replace("-", " ").split()) or None if isinstance(outcome, str) else outcome
    )


WrittenOutcome = Annotated[ClaimedOutcome | None, BeforeValidator(_tidied)]
"""An outcome as pydantic reads it, in any letter case. Empty text is none."""


def as_a_list(given: object) -> object:
    """Return a lone string or object as a list of one, for pydantic to check, and null or "" as none."""
    if given is None or given == "":
        return []
    return [given] if isinstance(given, str | Mapping) else given


def as_causes(given: object) -> object:
    """Return causes as a list of objects, for pydantic to check. A string stands for a cause's code."""
    if not isinstance(causes := as_a_list(given), list | tuple):
        return causes
    return [{"code": cause} if isinstance(cause, str) else cause for cause in causes]


ObjectNames = Annotated[list[str], BeforeValidator(as_a_list)]
"""A cause's objects as pydantic reads them, in every kind of submission."""


def outcome_in(text: str) -> ClaimedOutcome | None:
    """Return the outcome that a model's text stands for, if any."""
    return next((outcome for outcome in OUTCOMES if outcome == _tidied(text)), None)


class DiagnosisFile(BaseModel):
    """The content of `diagnosis.json`."""

    causes: tuple[Cause, ...]
    outcome: WrittenOutcome = None


@dataclass(frozen=True)
class Submission:
    """An agent's diagnosis, report and repair."""

    causes: tuple[Cause, ...] = ()
    """Ranked, the main cause first."""
    report: str = ""
    script: str = ""
    """Bash that makes the repair. It is replayed on a fresh server; without it, the live one is graded."""
    workload: str = ""
    """The rewritten workload, where the case allows one."""
    outcome: ClaimedOutcome | None = None
    """How the agent says that the incident ended."""
    sql: str = ""
    """SQL that makes the repair, in place of a script."""

    @property
    def has_script(self) -> bool:
        """Whether the script holds more than comments."""
        return any(line.strip() and not line.lstrip().startswith("#") for line in self.script.splitlines())

    @property
    def has_sql(self) -> bool:
        """Whether `sql` holds more than plain comments."""
        return any(line.strip() and not _PLAIN_COMMENT.match(line) for line in self.sql.splitlines())

    def as_script(self, engine: Engine) -> str:
        """Return bash that makes the repair with full rights. Given both, the SQL follows the script."""
        if not self.has_sql:
            return self.script
        return (f"(\n{self.script}\n)\n" if self.has_script else "") + script_for(self.sql, engine)

    def files(self) -> dict[str, str]:
        """Return the parts that aren't empty, by the names that they are stored under."""
        claimed = {"outcome": self.outcome} if self.outcome else {}
        texts = {
            DIAGNOSIS_FILE: json.dumps(
                {"causes": [asdict(cause) for cause in self.causes], **claimed}, indent=1
            ),
            REPORT_FILE: self.report,
            SCRIPT_FILE: self.script,
            SQL_FILE: self.sql,
            WORKLOAD_FILE: self.workload,
        }
        return {name: text for name, text in texts.items() if text}


def script_for(sql: str, engine: Engine) -> str:
    """Return a script that runs `sql` as `admin`, and whose errors give lines of `sql`."""
    end = "SQL"
    while end in sql.splitlines():
        end += "_"
    return f"{engine.control.load_script} <<'{end}'\n{sql.rstrip()}\n{end}\n"


def submission_of(fix: Fix, engine: Engine, causes: tuple[Cause, ...] = (), report: str = "") -> Submission:
    """Return the submission that hands in one of a case's fixes."""
    script = script_for(fix.source.text, engine) if fix.is_sql else fix.source.text
    if fix.parts:
        # With `(...) || exit`, a part's own `set -e` would have no effect.
        script = "".join(
            f"(\n:\n{submission_of(part, engine).script.rstrip()}\n)\n[ $? = 0 ] || exit {number}\n"
            for number, part in enumerate(fix.parts, 1)
        )
    return Submission(causes, report, script, fix.workload.text if fix.workload else "")


def managed_submission_of(fix: Fix) -> Submission:
    """Return the submission that hands in a fix which needs no shell, as `sql`."""
    return Submission(workload=fix.workload.text if fix.workload else "", sql=fix.source.text)
