"""Trying one table on the graded server against a sound one, as each account that uses it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from pytest_diagbench.cases.schema import ADMIN, HARNESS, REPLICATOR
from pytest_diagbench.engines.catalog import Column
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.tables import TableDefinition, Values
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.grading.behavior.agreement import Agreement, Disagreement, Servers, SessionPair
from pytest_diagbench.grading.behavior.probe_session import ProbeSession, probe_session
from pytest_diagbench.grading.behavior.probes import Probe, ProbePlan
from pytest_diagbench.grading.behavior.schema import LiveSchema, mentions
from pytest_diagbench.servers.session import Stalled

_SETTING = re.compile(r"current_setting\s*\(\s*'(\w+(?:\.\w+)+)'", re.IGNORECASE)
_FOR_ONE_COMMAND = "/* for_one_command */"
_MOST_CONTEXTS = 16
AGREED: tuple[Agreement, ...] = (Agreement.DONE, Agreement.REFUSED, Agreement.REFUSED_ALIKE)


@dataclass(frozen=True)
class Discrepancy:
    """A probe, or a series of them, that the graded server took differently."""

    account: str
    probes: tuple[Probe, ...]
    is_series: bool
    found: Disagreement

    def describe(self, table: str) -> str:
        """Return it as a sentence."""
        what = f"a series of {self.probes[0].verb}s" if self.is_series else self.probes[0].what
        return f"on table {table}, as {self.account}, {what} {self.found.detail}"


class TableComparison:
    """The probes of one table, and where the graded server departs from the others on them."""

    def __init__(
        self, table: TableDefinition, servers: Servers, init: Sequence[str], application_sql: str
    ) -> None:
        """`init` starts each session. `application_sql` shows what values its own settings take."""
        self.table, self._servers, self._init, self._application_sql = table, servers, init, application_sql
        self._plan = ProbePlan(table, servers.other, servers.graded)
        self._has_policies = any(p.kind == "policy" for p in servers.other.attached_to(table.sql))
        self.discrepancies: list[Discrepancy] = []

    def run(self, *, as_admin: bool) -> None:
        """Find the `discrepancies`. With `as_admin`, the administrator tries what no account gets to."""
        sound = self._servers.other
        logins = sound.engine.probing.accounts(sound.server.query, self.table)
        others = [
            name for name in logins if name not in (sound.engine.application, ADMIN, HARNESS, REPLICATOR)
        ]
        pending: list[Probe] | None = None
        with suppress(Stalled):  # Behind a lock that the fault left.
            for account in (sound.engine.application, *others, *[ADMIN] * as_admin):
                with self._pair(self._servers, account) as pair:
                    if pair is None:
                        continue
                    if pending is None:
                        pending = [*self._probes(account), *(self._truncate() if as_admin else ())]
                    pending = self._try(pair, pending)

    def excuse(self, servers: Servers, accepted: Sequence[Agreement]) -> None:
        """Drop the discrepancies on which another server and the graded one agree in an `accepted` way."""
        if self.table.sql not in servers.columns:
            return
        left = []
        for account, group in itertools.groupby(self.discrepancies, lambda one: one.account):
            with self._pair(servers, account) as pair:
                for one in group:
                    verdict: Agreement | Disagreement = Agreement.MOOT
                    with suppress(Stalled):
                        if pair and one.is_series:
                            verdict = pair.compare_effects(one.probes)
                        elif pair:
                            verdict = pair.compare(one.probes[0])
                    left += [one] * (verdict not in accepted)
        self.discrepancies = left

    def shares_a_change_with(self, other: LiveSchema) -> bool:
        """Return whether another server has a rule that the graded one has, and the first control hasn't."""
        sql = self.table.sql
        added = set(self._servers.graded.rules_of(sql)) - set(self._servers.other.rules_of(sql))
        return sql in other.tables and bool(added.intersection(other.rules_of(sql)))

    def _probes(self, account: str) -> list[Probe]:
        """Planned in a session of its own, since one that has had a setting never quite forgets it."""
        with probe_session(self._servers.other.server, self.table, account, self._init) as session:
            if session is None:
                raise HarnessError(f"{account} can no longer log in to a control server")
            writes = self._plan.all(self._visible(session), can_insert=bool(session.insertable))
            return [self._read(), *writes, *self._in_contexts(session)]

    def _try(self, pair: SessionPair, probes: Sequence[Probe]) -> list[Probe]:
        """Run probes as one account, and return those that are left for the next."""
        left, done = [], []
        conclusive = (Agreement.DONE, Agreement.REFUSED_ALIKE)
        for probe in probes:
            verdict = pair.compare(probe)
            if isinstance(verdict, Disagreement):
                self.discrepancies.append(Discrepancy(pair.account, (probe,), False, verdict))
                if verdict.is_last:
                    return []
            elif verdict is Agreement.DONE and probe.is_likely:
                done.append(probe)
            if probe.is_basic or (isinstance(verdict, Agreement) and verdict not in conclusive):
                left.append(probe)
        for verb in self._plan.verbs_with_effects:
            if series := tuple(probe for probe in done if probe.verb == verb):
                verdict = pair.compare_effects(series)
                if isinstance(verdict, Disagreement):
                    self.discrepancies.append(Discrepancy(pair.account, series, True, verdict))
        return left

    @contextmanager
    def _pair(self, servers: Servers, account: str) -> Iterator[SessionPair | None]:
        with ExitStack() as stack:

            def session(*, graded: bool) -> ProbeSession | None:
                server = (servers.graded if graded else servers.other).server
                return stack.enter_context(probe_session(server, self.table, account, self._init))

            if not (ours := session(graded=False)) or not (theirs := session(graded=True)):
                yield None
                return
            ours.insertable = theirs.insertable = ours.insertable & theirs.insertable

            @cache
            def again() -> tuple[ProbeSession, ProbeSession]:
                first, second = session(graded=False) or ours, session(graded=True) or theirs
                first.insertable = second.insertable = ours.insertable
                return first, second

            yield SessionPair(servers, self._plan, account, ours, theirs, again)

    def _read(self) -> Probe:
        shared = self._servers.columns[self.table.sql]
        keys: Sequence[Column] = [column for column in shared if column.sql in self.table.identity] or shared
        row_hash = self._servers.other.engine.statements.row_hash_sql(keys)
        sql = f"SELECT count(*), sum({row_hash}) FROM {self.table.sql}"
        return Probe("read", "a query", (sql,), is_basic=True)

    def _truncate(self) -> list[Probe]:
        sound = self._servers.other
        has_trigger = any(program.kind == "trigger" for program in sound.attached_to(self.table.sql))
        probe = Probe("truncate", "a TRUNCATE", (f"TRUNCATE {self.table.sql}",))
        return [probe] * (has_trigger and sound.engine.probing.can_undo_truncate)

    def _visible(self, session: ProbeSession, context: Sequence[str] = ()) -> list[Values]:
        """Rows that the policies let an account see."""
        if not self._has_policies:
            return []
        try:
            return self._plan.model.read(limit=1, query=partial(session.query, after=context))
        except SqlError:
            return []

    def _in_contexts(self, session: ProbeSession) -> Iterator[Probe]:
        """The basic probes again, for each of some values of the settings by which rules tell users apart."""
        samples = self._plan.model.samples
        for row in self._visible(session):
            yield from self._plan.moves(row, samples)
        yield from self._unfiltered(self._visible(session))
        for name, value in self._contexts():
            text = replace(next(iter(self.table.columns.values())), kind="text")
            literal = self._servers.other.engine.rows.literal_sql(text, value)
            step = f"SELECT set_config('{name}', {literal}, true)"
            visible = self._visible(session, [step])
            moves = (probe for row in visible for probe in self._plan.moves(row, samples))
            for probe in (
                self._read(),
                *self._plan.basic([*visible, samples[0]]),
                *moves,
                *self._unfiltered(visible),
            ):
                what = f"{probe.what} while {name} is {value!r}"
                yield replace(probe, what=what, steps=(step, *probe.steps), is_basic=probe.verb == "read")

    def _unfiltered(self, visible: Sequence[Values]) -> Iterator[Probe]:
        """Where every policy is for all commands, a write reaches just the rows that a query does."""
        schemas = self._servers.other, self._servers.graded
        policies = [p.text for s in schemas for p in s.attached_to(self.table.sql) if p.kind == "policy"]
        if self._has_policies and any(_FOR_ONE_COMMAND in text for text in policies):
            for row in (None, *visible):
                yield from self._plan.unfiltered(row, self._plan.model.samples)

    def _contexts(self) -> Iterator[tuple[str, str]]:
        """The values that the application gives a setting, then those in the columns that the rules read."""
        sound = self._servers.other
        rules = [text for schema in (sound, self._servers.graded) for text in schema.rules_of(self.table.sql)]
        for name in dict.fromkeys(_SETTING.findall(" ".join(rules))):
            code = " ".join(text for text in rules if name in text)
            used = re.findall(
                rf"{re.escape(name)}'?\s*(?:=|,|TO)\s*'?([^';,\s)]+)", self._application_sql, re.I
            )
            tables = [
                t
                for t in sound.tables.values()
                if t.sql == self.table.sql or mentions(code, sound.path(t.sql)[1])
            ]
            columns = [
                [row[column.sql] for row in sound.models[table.sql].samples]
                for table in tables
                for column in table.writable
                if mentions(code, column.sql) and column.kind != "boolean"
            ]
            held = (value for values in itertools.zip_longest(*columns) for value in values if value)
            constants = re.findall(r"'(\w+)'", code)[:3]
            values = list(dict.fromkeys(["", *used, *constants, *held]))
            yield from ((name, value) for value in values[:_MOST_CONTEXTS])
