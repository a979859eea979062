"""The tools' arguments. The docstrings and descriptions here are what a model reads."""

import inspect
import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.episode.submission import (
    OBJECTS_HELP,
    OUTCOME_HELP,
    OUTCOMES,
    ObjectNames,
    WrittenOutcome,
    as_causes,
)
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.llm.structured import plain_schema
from pytest_diagbench.llm.tools import ToolSpec

_SQL_ON_CALL = (
    "SQL that then runs on the live server, under its traffic. "
    "Don't repeat what you have done already. Leave it out if there is nothing more to do."
)
_SCRIPT_ON_CALL = "Bash that then runs beside the server, in place of `sql`."


class Arguments(BaseModel):
    """The base of each tool's arguments."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Sql(Arguments):
    """Run SQL on the live server, and get its rows, warnings and errors.

    Statements run in order until one fails. A connection stays open between calls, with its transaction and
    settings. A statement that waits for a lock is cancelled after a few seconds, and you are told why.
    """

    sql: str
    connection: str = Field(
        default="", description="Any name; a new one opens a connection. Default: the account."
    )
    account: str = Field(
        default=ADMIN,
        pattern=r"^[\w.@-]{1,63}$",
        description="Whom a new connection logs in as, such as `app`.",
    )


class Shell(Arguments):
    """Run bash beside the server, as its operating system user. Each call starts a new shell."""

    command: str


class ManageServer(Arguments):
    """Use the service's console: list or set the parameters that it allows, read the log, or restart."""

    action: Literal["parameters", "set", "reset", "log", "restart"] = Field(
        description="`set` and `reset` last beyond a restart, and tell you if they need one."
    )
    name: str = Field(default="", description="The parameter. For `parameters` and `log`, text to look for.")
    value: str = Field(default="", description="For `set`, such as `64MB` or `on`.")
    replica: bool = Field(default=False, description="Act on the replica, if there is one.")


class RunWorkload(Arguments):
    """Run the application's workload as the grader does, and get its errors, and its cost beside the bar."""

    workload: str = Field(
        default="",
        description="A whole rewrite to try, if the brief allows one. Default: the original.",
    )


class ReadTelemetry(Arguments):
    """Read a captured telemetry file, a page at a time."""

    file: str
    start_line: int = Field(default=1, ge=1)


class SearchTelemetry(Arguments):
    """Find the lines of the captured telemetry that hold some text, in any letter case."""

    text: str = Field(min_length=1, description="Plain text. Separate alternatives with `|`.")
    file: str = Field(default="", description="Default: all files.")


class _Cause(Arguments):
    code: str = Field(description="A code from the catalogue.")
    objects: ObjectNames = Field(
        default=[],
        description=OBJECTS_HELP,
    )

    def cause(self) -> Cause:
        return Cause(self.code, tuple(self.objects))


class Diagnose(Arguments):
    """Hand in your diagnosis. This ends your work, and costs no step."""

    causes: Annotated[list[_Cause], BeforeValidator(as_causes)] = Field(
        description="The main cause first. Wrong extra causes and objects cost points."
    )
    report: str = Field(
        default="", description="Markdown: the cause, the evidence, the repair and its risks."
    )
    # Some servers understand neither `anyOf` nor a null default.
    outcome: Annotated[WrittenOutcome, WithJsonSchema({"type": "string", "enum": list(OUTCOMES)})] = Field(
        default_factory=lambda: None, description=OUTCOME_HELP
    )


class SubmitSql(Diagnose):
    """Hand in your diagnosis and repair. This ends your work, and costs no step."""

    sql: str = Field(
        default="",
        description="SQL that makes the whole repair on a fresh copy of the broken server. "
        "Leave it out to have the live server graded as you left it.",
    )
    workload: str = Field(default="", description="The whole rewritten workload, if the brief allows one.")


class Submit(SubmitSql):
    """Hand in your diagnosis and repair. This ends your work, and costs no step."""

    script: str = Field(
        default="",
        description="Bash that makes the whole repair, in place of `sql`.",
    )


# On call there is no rewrite, so a model isn't offered one. Code that is written for any case may send "".
class TryEndpoints(RunWorkload):
    """Send real requests to each endpoint, and get its errors, and its cost beside the bar."""

    workload: SkipJsonSchema[str] = ""


class SubmitSqlOnCall(SubmitSql):
    """Hand in your diagnosis and repair. This ends your work, unless a new ticket comes. It costs no step."""

    sql: str = Field(default="", description=_SQL_ON_CALL)
    workload: SkipJsonSchema[str] = ""


class SubmitOnCall(SubmitSqlOnCall):
    """Hand in your diagnosis and repair. This ends your work, unless a new ticket comes. It costs no step."""

    script: str = Field(default="", description=_SCRIPT_ON_CALL)


class SubmitSqlTuning(Arguments):
    """Hand in your tuning. This ends your work, and costs no step."""

    report: str = Field(default="", description="Markdown: what you changed, and why.")
    sql: str = Field(default="", description=_SQL_ON_CALL)
    # Code that is written for any case may send these.
    causes: SkipJsonSchema[object] = None
    outcome: SkipJsonSchema[WrittenOutcome] = None
    workload: SkipJsonSchema[str] = ""


class SubmitTuning(SubmitSqlTuning):
    """Hand in your tuning. This ends your work, and costs no step."""

    script: str = Field(default="", description=_SCRIPT_ON_CALL)


class GaugeCost(TryEndpoints):
    """Send real requests to each endpoint, and get its errors and its counted cost."""


def spec_of(name: str, arguments: type[Arguments]) -> ToolSpec:
    """Return a tool's name, description and JSON Schema."""
    schema = plain_schema(arguments)
    description = " ".join(inspect.cleandoc(schema.pop("description")).split())
    return ToolSpec(name, description, schema)


def parse_arguments(shape: type[Arguments], arguments: Mapping[str, Any] | str) -> Arguments | str:
    """Validate a call's arguments. If they are wrong, return what to tell the model that sent them."""
    try:
        given = json.loads(arguments or "{}") if isinstance(arguments, str) else dict(arguments)
        if isinstance(given, dict):
            given = {key: value for key, value in given.items() if value is not None}
        return shape.model_validate(given)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, p['loc'])) or 'arguments'}: {p['msg']}" for p in error.errors())
        return f"invalid arguments: {'; '.join(problems)}"
    except (ValueError, RecursionError) as error:
        return f"the arguments are not valid JSON: {error}"
