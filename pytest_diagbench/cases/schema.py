"""The keys of `case.yaml` and `ground_truth.yaml`."""

import re
from collections.abc import Callable
from typing import Annotated, ClassVar, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    model_validator,
)

from pytest_diagbench.cases.builds import builds_of, specifier, usual_build

FORMAT = 1
OUTAGE_FORMAT = 2
"""That of an on-call case, whose keys are in `cases.oncall.schema`."""
MOST_COPIES = 500
DATABASE = "appdb"
DATABASE_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,62}"
"""The names that a case's database may have. They go into URLs, scripts and settings as they are."""
ADMIN = "admin"
APP = "app"
BYSTANDER = "helpdesk"
TRAFFIC = "traffic"
HARNESS = "diagbench"
ADVISOR = "diag_advisor"
"""The agent's account under the access `readonly`."""
REPLICATOR = "replicator"
NO_FAULT = "no_fault"
AT_REPLICA = "@replica"
"""Ends the name of an account or session that is on the replica."""

# The corpus's own. A case may name any other.
CATEGORIES = (
    "query_logic",
    "schema_design",
    "statistics",
    "query_plan",
    "concurrency",
    "mvcc",
    "configuration",
    "memory",
    "buffer_cache",
    "transaction_log",
    "replication",
    "integrity",
    "storage_io",
    "storage_space",
    "cpu",
    "os_limits",
    "connectivity",
    "access_control",
)

AskedTask = Literal["repair", "rca"]
Task = Literal[AskedTask, "tune"]
"""Only a case in format 2 can be one of tuning, and then it is nothing else."""
LimitedLevel = Literal["readonly", "managed"]
AccessLevel = Literal["full", LimitedLevel]
Difficulty = Literal["single", "compound", "hard"]
DamageKind = Literal[
    "rows",
    "session",
    "restart",
    "constraint",
    "durability",
    "autovacuum",
    "replication",
    "privilege",
    "object",
    "check",
    "server",
    "change",
    "setting",
    "behavior",
    "job",
    "logs",
    "stall",
    "outage",
    "invariant",
    "budget",
]
ClaimedOutcome = Literal["resolved", "mitigated", "escalated", "no_fault"]

T = TypeVar("T")
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Code = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Account = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
Login = Annotated[str, StringConstraints(pattern=rf"^[a-z][a-z0-9_]{{0,31}}({AT_REPLICA})?$")]
SessionName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][\w.-]{0,50}$")]
SettingName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][\w.-]*$")]
Settings = dict[SettingName, Annotated[str, StringConstraints(pattern=r"^[^\n]*$")]]
ObjectName = Annotated[str, StringConstraints(pattern=r"^\w+$")]
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z_][a-z0-9_]{0,62}$")]
DatabaseName = Annotated[str, StringConstraints(pattern=rf"^{DATABASE_NAME}$")]
OneOrMany = Annotated[
    tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]


def readable_formats(*known: int) -> Callable[[object], object]:
    """Return a validator that refuses any other format."""

    def check(value: object) -> object:
        if str(value) not in map(str, known):
            listed = " or ".join(map(str, known))
            raise ValueError(f"this release reads format {listed}, not {value}; a newer one needs an upgrade")
        return value

    return check


def _readable_versions(text: str) -> str:
    specifier(text)
    return text


Format = Annotated[int, BeforeValidator(readable_formats(FORMAT))]
Versions = Annotated[Text, AfterValidator(_readable_versions)]


class Record(BaseModel):
    """A frozen part of a YAML file, in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Action(Record):
    """SQL to run as an account, or a script to run beside the server."""

    OTHER_KINDS: ClassVar[tuple[str, ...]] = ()

    sql: Text | None = None
    shell: Text | None = None
    account: Login = Field(default=ADMIN, alias="as")

    @model_validator(mode="after")
    def _is_sql_or_shell(self) -> Self:
        given = [key for key in ("sql", "shell", *self.OTHER_KINDS) if getattr(self, key) is not None]
        if len(given) != 1:
            others = "".join(f", or `{key}`" for key in self.OTHER_KINDS)
            raise ValueError(f"give exactly one of `sql` and `shell`{others}")
        if not self.sql and self.account.removesuffix(AT_REPLICA) != ADMIN:
            raise ValueError(f"`as` goes with `sql`, not with `{given[0]}`")
        return self

    @property
    def is_on_replica(self) -> bool:
        """Whether it runs on the replica."""
        return self.account.endswith(AT_REPLICA)


class OsLimits(Record):
    """What the operating system allows each of the server's processes."""

    open_files: int | None = Field(default=None, ge=16)
    file_size: ByteSize | None = Field(default=None, ge=1 << 20)
    hard: bool = False
    """A soft limit can be raised on the running server. A hard one lasts until a restart."""

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not (self.open_files or self.file_size):
            raise ValueError("give `open_files` or `file_size`")
        return self


class Corruption(Record):
    """A page of a table, or of one of its indexes, whose write was torn."""

    table: ObjectName
    index: ObjectName | None = None
    page: int = Field(default=1, ge=0)
    start: bool = True
    """Whether the server is started again afterwards."""


class Filling(Record):
    """A file that grows until its disk is full."""

    file: Annotated[str, StringConstraints(pattern=r"^\w+(/\w[\w.-]*)+$")]
    """Below the server's root."""
    line: Text | None = None
    """What it holds, again and again. Without one it holds zeros."""
    unlink: bool = False
    """Whether its name is then removed, which frees nothing while a process has it open."""

    @property
    def disk(self) -> str:
        """The disk that the file is on."""
        return self.file.partition("/")[0]


class Step(Action):
    """One step of a fault."""

    OTHER_KINDS: ClassVar[tuple[str, ...]] = ("limits", "corrupt", "fill")

    limits: OsLimits | None = None
    corrupt: Corruption | None = None
    fill: Filling | None = None
    session: SessionName | None = None
    then: Literal["hold", "block", "run"] = "hold"
    copies: Annotated[int, Field(ge=1, le=MOST_COPIES)] | Literal["fill"] = 1

    @model_validator(mode="after")
    def _session_keys_need_a_session(self) -> Self:
        if self.session and not self.sql:
            raise ValueError("`session` goes with `sql` only")
        if not self.session and (self.then != "hold" or self.copies != 1):
            raise ValueError("`then` and `copies` need `session: NAME`")
        return self

    @property
    def restarts(self) -> bool:
        """Whether the step restarts the server."""
        return bool(self.limits or self.corrupt)


class Stream(Record):
    """Background traffic: SQL that `copies` sessions run again and again, `pause` seconds apart."""

    name: SessionName
    sql: Text
    copies: int = Field(default=1, ge=1, le=20)
    pause: float = Field(default=0.05, ge=0.001, le=60)


class Blocked(Record):
    """The symptom that the workload waits for a lock."""

    kind: Literal["blocked"]


class Down(Record):
    """The symptom that the server is not running."""

    kind: Literal["down"]


class Fails(Record):
    """The symptom that the workload stops with an error."""

    kind: Literal["error"]
    code: Text | None = None
    message: Text | None = None

    @model_validator(mode="after")
    def _names_the_error(self) -> Self:
        if not (self.code or self.message):
            raise ValueError("an error symptom needs `code` or `message`")
        return self


class Slow(Record):
    """The symptom that the workload costs several times what is healthy."""

    kind: Literal["slow"]
    measure: Literal["work", "temp", "time"] = "work"


class Bound(Action):
    """A number that is out of bounds while the fault lasts."""

    kind: Literal["check"]
    name: Text = "check"
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a check symptom needs `min` or `max`, the bound that a healthy server keeps")
        return self


Symptom = Annotated[Blocked | Down | Fails | Slow | Bound, Field(discriminator="kind")]


class KeptCheck(Record):
    """A query whose rows, or whose error, must be the same after a repair."""

    name: Text
    sql: Text
    account: Login = Field(default=APP, alias="as")
    rows: tuple[tuple[str | None, ...], ...] | None = None
    error: Text | None = None

    @model_validator(mode="after")
    def _expects_one_thing(self) -> Self:
        if (self.rows is None) == (self.error is None):
            raise ValueError("give exactly one of `rows` and `error`")
        return self


class Keep(Record):
    """The sessions and the checks that a repair must leave intact."""

    sessions: OneOrMany[SessionName] = ()
    checks: tuple[KeptCheck, ...] = ()


class Database(Record):
    """A database from elsewhere, under its own names. Its owner is the application's account."""

    name: Identifier
    schema_name: Identifier = Field(alias="schema")
    owner: Account
    dump: FileName
    """In a folder `bases` above the case. It may be gigabytes, so it is known by its hash and never held."""
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]


class Spec(Record):
    """`case.yaml`."""

    format: Annotated[int, BeforeValidator(readable_formats(FORMAT, OUTAGE_FORMAT))]
    engine: Literal["postgres", "mysql"]
    versions: OneOrMany[Versions] = ()
    """The server's versions on which the case holds. Without any, it holds on all."""
    access: OneOrMany[LimitedLevel] = ()
    """The limited levels of access under which it is known to be fair."""
    ticket: Text
    task: Task = "repair"
    category: Code
    family: Code | None = None
    twin: Text | None = None
    """The case that shows the same symptom, and whose right answer is the opposite."""
    difficulty: Difficulty = "single"
    smoke: bool = False
    unproven: bool = False
    """It has no fix and no cause codes, so nobody has shown that it can be repaired."""
    dataset: Code | None = None
    database: (
        Annotated[
            Annotated[Database, Tag("imported")] | Annotated[DatabaseName, Tag("name")],
            Discriminator(lambda value: "name" if isinstance(value, str) else "imported"),
        ]
        | None
    ) = None
    """The name of the database that the case runs in, or for an unproven case a database from elsewhere."""
    settings: Settings = {}
    accounts: OneOrMany[Account] = ()
    disks: dict[Literal["data", "log", "tmp"], Annotated[ByteSize, Field(ge=1 << 20, le=1 << 30)]] = {}
    replica: bool = False
    fault: tuple[Step, ...] = ()
    injector: FileName | None = None
    """A script in the case's folder that makes the fault, by DiagDBench's conventions."""
    traffic: tuple[Stream, ...] = ()
    symptom: OneOrMany[Symptom] = ()
    settle: float = Field(default=0, ge=0, le=600)
    stall_limit: float = Field(default=5, gt=0, le=3600)
    """The seconds for which a repair may hold up a bystander, or keep something from it."""
    rewrite: bool = False
    expect: Literal["no_change"] | None = None
    keep: Keep = Keep()
    allow: OneOrMany[DamageKind] = ()

    @model_validator(mode="after")
    def _has_something_to_repair(self) -> Self:
        if not self.expect and not ((self.fault or self.injector) and self.symptom):
            raise ValueError("`fault` and `symptom` are required, unless the case has `expect: no_change`")
        if self.is_timed and self.rewrite:
            raise ValueError("a case that is measured in time can't have `rewrite: true`")
        return self

    @model_validator(mode="after")
    def _has_a_server(self) -> Self:
        if usual_build(self.engine, self.versions) is None:
            known = ", ".join(build.version for build in builds_of(self.engine))
            raise ValueError(f"`versions` leaves no server: those of {self.engine} are {known}")
        return self

    def with_only_costs(self) -> Self:
        """Return a copy with only the `slow` symptoms, which any run of a workload can be held to."""
        return self.model_copy(update={"symptom": tuple(s for s in self.symptom if isinstance(s, Slow))})

    @property
    def imported(self) -> Database | None:
        """The database from elsewhere, if `database` is more than a name."""
        return self.database if isinstance(self.database, Database) else None

    @property
    def is_timed(self) -> bool:
        """Whether a symptom is measured in time, so that the case needs the host to itself."""
        return any(isinstance(symptom, Slow) and symptom.measure == "time" for symptom in self.symptom)


class Clue(Record):
    """Something in a file of the full tier that shows a cause."""

    file: Text
    pattern: re.Pattern[str]


class TrueCause(Record):
    """One cause of the fault, with the objects that it concerns."""

    code: Code
    objects: OneOrMany[Text] = ()
    any_of: OneOrMany[Text] = ()
    """Other fair names of what is at fault. Any one of them earns all that `objects` do."""
    also: OneOrMany[Code] = ()
    related: OneOrMany[Text] = ()
    clues: OneOrMany[Clue] = ()


class GroundTruth(Record):
    """`ground_truth.yaml`. Its version is the `format` of the `case.yaml` beside it."""

    summary: Text
    causes: tuple[TrueCause, ...] = Field(min_length=1)
    chain: OneOrMany[Code] = ()

    @property
    def has_fault(self) -> bool:
        """Whether anything is wrong with the database."""
        return [cause.code for cause in self.causes] != [NO_FAULT]

    @property
    def involved(self) -> tuple[str, ...]:
        """The objects that the fault involves, which a repair may remove."""
        return tuple(
            name for cause in self.causes for name in (*cause.objects, *cause.any_of, *cause.related)
        )


class UnprovenTruth(GroundTruth):
    """The ground truth of an unproven case: words for a judge, and no codes."""

    causes: tuple[TrueCause, ...] = Field(default=(), max_length=0)
    related: OneOrMany[Text] = ()

    @property
    def involved(self) -> tuple[str, ...]:
        return self.related
