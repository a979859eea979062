"""The keys of `application.yaml`, and of a `case.yaml` in format 2."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ByteSize, Field, model_validator

from pytest_diagbench.cases.schema import (
    OUTAGE_FORMAT,
    Account,
    Action,
    Code,
    DamageKind,
    Difficulty,
    Format,
    Identifier,
    Keep,
    LimitedLevel,
    OneOrMany,
    Record,
    SessionName,
    Settings,
    Step,
    Text,
    Versions,
    readable_formats,
)

MOST_REQUESTS = 1_000_000
MOST_STEPS = 10_000
MOST_SECONDS = 86_400
TOKEN = "token"
ACKNOWLEDGED = "acknowledged"
SENT = "sent"

Lever = Literal[
    "budgets", "irreversible", "joined_evidence", "unknowable", "events", "dependants", "restraint"
]


def _rising(ends: tuple[int, int]) -> tuple[int, int]:
    if ends[0] > ends[1]:
        raise ValueError("a range is [lowest, highest]")
    return ends


def _inside(name: str) -> str:
    if not name.isprintable() or any(not part or part.startswith(".") for part in name.split("/")):
        raise ValueError("name a file below $OPS that is not hidden, such as migrations/0042.sql")
    return name


class ServiceEndpoint(Record):
    """One kind of request: a transaction as `app`, and how often it comes."""

    sql: Text
    per_second: float = Field(ge=0.0001, le=1000)
    params: dict[Identifier, Annotated[tuple[int, int], AfterValidator(_rising)]] = Field(default={})
    unseen: dict[Identifier, Annotated[tuple[int, int], AfterValidator(_rising)]] = Field(default={})
    """For tuning, how far a read's values may lie outside their ranges. By default, a range's own width."""
    live_only: bool = False
    """Whether it is left out of fast-forwarding and measuring."""
    logged: bool = False
    """Whether the service's log has its successful requests too."""
    sends: bool = False
    """Whether the rows that it returns leave the company, and can't be taken back."""

    @model_validator(mode="after")
    def _leaves_the_token_alone(self) -> Self:
        if TOKEN in self.params:
            raise ValueError(f"every request has a `:{TOKEN}` already; give this parameter another name")
        if stray := self.unseen.keys() - self.params.keys():
            raise ValueError(f"`unseen` names {min(stray)}, which is not among `params`")
        return self


class NightlyJob(Action):
    """One piece of the night's work."""

    sends: bool = False

    @model_validator(mode="after")
    def _has_rows_to_send(self) -> Self:
        if self.sends and not self.sql:
            raise ValueError("`sends` goes with `sql`")
        return self


class HarmlessChange(Action):
    """Something that a team might do on any day, which a shift mixes in among its outages."""

    log: Text
    """Its line in `changes.log`."""


class Additions(Record):
    """The keys that an application has, and that a case may add to."""

    versions: OneOrMany[Versions] = ()
    settings: Settings = Field(default={})
    accounts: OneOrMany[Account] = ()
    services: dict[SessionName, dict[Identifier, ServiceEndpoint]] = Field(default={})
    on_connect: dict[SessionName, Text] = Field(default={})
    """What a service runs on each new connection."""
    jobs: dict[Identifier, NightlyJob] = Field(default={})
    remember_healthy: dict[Identifier, Text] = Field(default={})
    remember_at_alert: dict[Identifier, Text] = Field(default={})
    stall_limit: float = Field(default=2, gt=0, le=3600)


class Application(Additions):
    """`application.yaml`."""

    format: Format
    engine: Literal["postgres", "mysql"]
    dataset: Code | None = None
    """In place of a `setup.sql`."""
    restricted_accounts: OneOrMany[Account] = ()
    invariants: dict[Text, Text] = Field(default={})
    harmless_changes: dict[Identifier, HarmlessChange] = Field(default={})

    @property
    def endpoints(self) -> dict[str, ServiceEndpoint]:
        """The endpoints of all services, by name."""
        return {name: one for endpoints in self.services.values() for name, one in endpoints.items()}


class OutageStep(Step):
    """One step of an outage's history, or of a later event."""

    OTHER_KINDS = (*Step.OTHER_KINDS, "traffic", "job", "remember", "files")

    traffic: int | None = Field(default=None, ge=1, le=MOST_REQUESTS)
    job: Identifier | None = None
    remember: dict[Identifier, Text] | None = None
    files: dict[Annotated[str, AfterValidator(_inside)], str] | None = None
    """Texts to write into `$OPS`, by name. That of `changes.log` is appended."""

    @model_validator(mode="after")
    def _leaves_the_host_alone(self) -> Self:
        if self.limits or self.corrupt or self.fill:
            raise ValueError("`limits`, `corrupt` and `fill` are for cases in format 1")
        return self


class LaterEvent(Record):
    """Something that happens once the agent has taken `step` steps."""

    step: int = Field(ge=1)
    do: tuple[OutageStep, ...] = Field(min_length=1)
    ticket: Text | None = None
    """What the agent is told when it happens."""
    deadline: Text | None = None
    """What the brief says of it. A repair has to come before it."""

    @model_validator(mode="after")
    def _is_told_once(self) -> Self:
        if self.ticket and self.deadline:
            raise ValueError("give `ticket` or `deadline`, not both")
        return self


class Budgets(Record):
    """The most that a repair may use."""

    disk: Annotated[ByteSize, Field(ge=1 << 20)] | None = None
    """By which the data may grow at any moment."""
    log: Annotated[ByteSize, Field(ge=1 << 20)] | None = None
    """Of WAL or redo log."""
    waiting: float | None = Field(default=None, gt=0)
    """The seconds, in all, for which it may hold others up."""


class AgentLimits(Record):
    """What an agent gets, unless the user says otherwise."""

    steps: int = Field(default=60, ge=1, le=MOST_STEPS)
    seconds: float = Field(default=3600, gt=0, le=MOST_SECONDS)


class OutageSpec(Additions):
    """`case.yaml` in format 2."""

    format: Annotated[int, BeforeValidator(readable_formats(OUTAGE_FORMAT))]
    application: Code
    ticket: Text
    category: Code = "on_call"
    family: Code | None = None
    difficulty: Difficulty = "hard"
    smoke: bool = False
    levers: OneOrMany[Lever] = ()
    access: OneOrMany[LimitedLevel] = ()
    fault: tuple[OutageStep, ...] = Field(min_length=1)
    events: tuple[LaterEvent, ...] = ()
    goals: dict[Text, Text] = Field(default={})
    budgets: Budgets = Budgets()
    limits: AgentLimits = AgentLimits()
    conflicts: OneOrMany[Text] = ()
    """The outages that it can't share a shift with."""
    expect: Literal["escalate"] | None = None
    beyond_repair: OneOrMany[Text] = ()
    """The endpoints, jobs and invariants that a case with `expect: escalate` doesn't ask for."""
    keep: Keep = Keep()
    allow: OneOrMany[DamageKind] = ()

    @model_validator(mode="after")
    def _says_what_to_escalate(self) -> Self:
        if bool(self.expect) != bool(self.beyond_repair):
            raise ValueError("`expect: escalate` and `beyond_repair` go together")
        return self

    @property
    def all_steps(self) -> tuple[OutageStep, ...]:
        """The fault's steps, and then those of the events."""
        return (*self.fault, *(step for event in self.events for step in event.do))


class ShiftPart(Record):
    """One outage of a shift."""

    outage: Text
    step: int | None = Field(default=None, ge=1)
    """After which it arrives. Without one, it is there from the start."""


class ShiftSpec(Record):
    """The `case.yaml` of a shift."""

    format: Annotated[int, BeforeValidator(readable_formats(OUTAGE_FORMAT))]
    application: Code
    seed: int = Field(default=0, ge=0)
    pool: Text | None = Field(default=None, alias="from")
    """The folder that holds the parts, relative to the shift's."""
    parts: tuple[ShiftPart, ...] = Field(min_length=1)
    harmless_changes: OneOrMany[Identifier] = ()
    smoke: bool = False
    access: OneOrMany[LimitedLevel] = ()
