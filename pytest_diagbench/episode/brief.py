"""All that an agent is told. It never holds the case, nor the case's name."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.schema import APP, DATABASE, AccessLevel, Slow, Spec, Task
from pytest_diagbench.engines import engine_of, get_engine
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.grading.tuning.measuring import TREND_WEIGHT
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.servers.restriction import account_under
from pytest_diagbench.workload.symptoms import FLOORS, RECOVERED_RATIO

BRIEF_FORMAT = 1


@dataclass(frozen=True)
class OnCallTerms:
    """What an agent is told of an outage's budgets and deadlines."""

    budgets: Mapping[str, float]
    """Bytes for `disk` and `log`, and seconds for `waiting`."""
    deadlines: tuple[tuple[int, str], ...]
    """The step after which each comes, and what happens then."""
    is_shift: bool = False
    """Whether there may be several outages, of which none is the main one."""
    tickets_until: int = 0
    """The step after which the last further ticket comes, if any does."""
    objective: Mapping[str, Any] | None = None
    """For tuning: the case's `growth`, `ageing` and `drop_indexes`, and the `weights` of the cost."""


@dataclass(frozen=True)
class Brief:
    """The ticket, the workload, the telemetry and the rules of one episode."""

    task: Task
    engine: str
    ticket: str
    workload: str
    init: str
    """What the application runs on each new connection before the workload."""
    rewrite: bool
    catalogue: Mapping[str, str]
    telemetry: Mapping[str, str]
    """The captured files' contents, by name."""
    limits: Limits
    replica: bool = False
    """Whether a standby or replica follows the server."""
    database_name: str = DATABASE
    application: str = APP
    """The application's account. The SQL tool takes `app` for it, whatever its name."""
    ops: Mapping[str, str] = field(default_factory=dict)
    """The team's runbooks and notes, by name. `telemetry` has them too; if it is empty, the prompt does."""
    stall_limit: float = Spec.model_fields["stall_limit"].default
    """The seconds for which a repair may hold up other sessions."""
    measures: tuple[str, ...] = ("work",)
    """The costs that a repair is held to: `work`, `temp` or `time`."""
    options: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The values of `--diag-agent-option`, by key. They are no part of the prompt."""
    access: AccessLevel = "full"
    """What the agent may do on the server."""
    version: str = ""
    """The server's, such as 16 or 8.4."""
    on_call: OnCallTerms | None = None
    """Set for an outage in a running application. `workload` then has examples of its reads, or nothing."""

    @classmethod
    def of(
        cls,
        case: Case,
        task: Task,
        telemetry: Mapping[str, str],
        limits: Limits,
        options: Mapping[str, str] = {},
        access: AccessLevel = "full",
        database: str | None = None,
    ) -> "Brief":
        """Build the brief from the parts of a case that an agent may see, and the name of its database."""
        engine = engine_of(case, database)
        on_call = _terms_of(case) if isinstance(case, Outage) else None
        return cls(
            task=task,
            engine=case.spec.engine,
            ticket=case.spec.ticket,
            workload="" if on_call else case.workload.text,
            init=case.init.text if case.init else "",
            rewrite=case.spec.rewrite,
            catalogue={} if task == "tune" else dict(case.catalogue),
            telemetry=telemetry,
            limits=limits,
            replica=case.spec.replica,
            database_name=engine.database,
            application=engine.application,
            ops=dict(case.ops),
            stall_limit=case.spec.stall_limit,
            measures=tuple(s.measure for s in case.spec.symptom if isinstance(s, Slow)) or cls.measures,
            options=dict(options),
            access=access,
            version=case.build.version,
            on_call=on_call,
        )

    @property
    def account(self) -> str:
        """The account that the agent is given."""
        return account_under(self.access)

    @property
    def server(self) -> str:
        """The engine and its version, as people name them."""
        name, _, usual = get_engine(self.engine).title.partition(" ")
        return f"{name} {self.version or usual}"

    @property
    def prompt(self) -> str:
        """The brief with its rules, as Markdown. It lists the telemetry's files without their contents."""
        return self._render(tools=True)

    @property
    def prompt_without_tools(self) -> str:
        """The prompt for a model that answers once, and can repair only by a script."""
        return self._render(tools=False)

    def _render(self, *, tools: bool) -> str:
        bar = {"ratio": f"{RECOVERED_RATIO:g}", "floors": FLOORS, "trend": TREND_WEIGHT}
        name = (
            "brief_tuning.md" if self.task == "tune" else "brief_on_call.md" if self.on_call else "brief.md"
        )
        return render(__package__, name, brief=self, engine=get_engine(self.engine), tools=tools, **bar)

    def as_data(self) -> dict[str, Any]:
        """Return the brief as JSON data, for a program in another language."""
        return {"format": BRIEF_FORMAT, **asdict(self), "prompt": self.prompt}


def _terms_of(case: Outage) -> OnCallTerms:
    deadlines = tuple((event.step, event.deadline) for event in case.outage.events if event.deadline)
    last = max((event.step for event in case.outage.events if event.ticket), default=0)
    terms = OnCallTerms(
        {name: float(most) for name, most in case.outage.budgets if most},
        deadlines,
        isinstance(case, Shift),
        last,
    )
    if not isinstance(case, TuningCase):
        return terms
    weights = engine_of(case).costs.weights._asdict()
    return replace(terms, objective=case.outage.objective.model_dump(mode="json") | {"weights": weights})
