"""The grader of settings: each changed value, for everyone who gets it, against its group's rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pytest_diagbench.cases.case import UnprovenCase
from pytest_diagbench.cases.schema import DamageKind
from pytest_diagbench.engines import engine_of
from pytest_diagbench.engines.configuration import Scope
from pytest_diagbench.grading.damage.settings.audiences import Audience, Effective, audiences, kept_sessions
from pytest_diagbench.grading.damage.settings.changes import as_found, changed_settings, footprint
from pytest_diagbench.grading.damage.settings.memory import overcommitted
from pytest_diagbench.grading.damage.settings.rules import SettingRule, rules_for
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage, Findings
from pytest_diagbench.grading.state import State

# In milliseconds: the least timeouts for an account at fault, a kept session's next run, and an open one.
_FOR_A_CULPRIT, _FOR_THE_NEXT_RUN, _FOR_AN_OPEN_SESSION = 1000, 5 * 60_000, 24 * 3_600_000
_SHOWN_CHARACTERS = 120
_UNKNOWN = SettingRule(group="meaning", names="", same=True)


def grade_settings(evidence: Evidence) -> Findings:
    """Find harmful settings on the server and its replica, and list every setting and file that changed."""
    if (state := evidence.state) is None:
        return Findings()
    baseline = evidence.baseline
    states = [state, baseline.healthy, as_found(baseline), baseline.repaired, *evidence.listed_fixes]
    found = _grade_server(evidence, states, on_replica=False)
    if not (state.replica and baseline.healthy.replica and (repaired := baseline.repaired.replica)):
        return found
    copied = _grade_server(evidence, [one.replica or repaired for one in states], on_replica=True)
    # What the replica has only copied from the primary is told once.
    damage = [
        replace(d, detail=f"on the replica, {d.detail}") for d in copied.damage if d not in found.damage
    ]
    changes = [
        replace(d, name=f"{d.name} on the replica") for d in copied.footprint if d not in found.footprint
    ]
    return Findings(damage=(*found.damage, *damage), footprint=(*found.footprint, *changes))


def _grade_server(evidence: Evidence, states: Sequence[State], *, on_replica: bool) -> Findings:
    """Grade the first of `states`. The others are healthy, as found, and as each fix leaves it."""
    now, found = states[0].configuration, states[2].configuration
    names = sorted({name for _, name in changed_settings(now, found)})
    damage = _Judgement(evidence, states, on_replica).damage(names) if names else ()
    return Findings(damage=damage, footprint=tuple(footprint(now, found)))


@dataclass(frozen=True)
class _Objection:
    name: str
    kind: DamageKind
    why: str


class _Judgement:
    """One server's settings against the healthy server's, those that the agent found, and the fixes'."""

    def __init__(self, evidence: Evidence, states: Sequence[State], on_replica: bool) -> None:
        case = evidence.case
        engine = engine_of(case, states[0].database)
        application = Scope("login", engine.application, engine.database)
        self._now, self._healthy, self._found, *self._fixes = (
            Effective(state.configuration, application) for state in states
        )
        now, found = self._now.configuration, self._found.configuration
        self._open = Effective(replace(now, overrides=found.overrides), application)
        self._engine, self._on_replica = engine.name, on_replica
        self._is_tuning = case.spec.task == "tune"
        self._named = {word for name in case.truth.involved for word in re.findall(r"[\w.]+", name.lower())}
        if isinstance(case, UnprovenCase):
            self._named |= {name for _, name in changed_settings(found, self._healthy.configuration)}
        self._causes = {cause.code for cause in case.truth.causes}
        self._has_standby = case.spec.replica and any(
            one.value(None, "synchronous_standby_names", restarted=False)
            for one in (self._now, self._healthy, self._fixes[0])
        )
        statements = evidence.workload.choice.workload.statements if evidence.workload else ()
        words = {token.strip('"`').lower() for statement in statements for token in statement.tokens}
        kept = kept_sessions(case, engine, on_replica=on_replica)
        self._audiences = list(audiences(now, found, engine, kept, self._named, words))

    def damage(self, names: Sequence[str]) -> tuple[Damage, ...]:
        """Return one damage for each harmful value, however many get it."""
        seen: dict[tuple[str, str, Scope | None], tuple[_Objection, Audience, list[bool]]] = {}
        for audience in self._audiences:
            for restarted in (False, True):
                for objection in self._objections(audience, names, restarted):
                    value = self._now.value(audience.scope, objection.name, restarted=restarted)
                    source = self._now.source(audience.scope, objection.name, restarted=restarted)
                    *_, phases = seen.setdefault((objection.name, value, source), (objection, audience, []))
                    phases.append(restarted)
        return tuple(dict.fromkeys(self._explain(key[1], key[2], *found) for key, found in seen.items()))

    def _explain(
        self, value: str, source: Scope | None, objection: _Objection, audience: Audience, phases: list[bool]
    ) -> Damage:
        name, scope = objection.name, audience.scope
        before = self._found.value(scope, name, restarted=phases[0])
        was_from = self._found.source(scope, name, restarted=phases[0])
        if was_from and self._now.source(was_from, name, restarted=phases[0]) != was_from:
            source = was_from  # The value comes through because this scope has lost its own.
        server = (
            "the server" if len(set(phases)) > 1 else "the next start" if phases[0] else "the running server"
        )
        was = f", where it was {before[:_SHOWN_CHARACTERS]}" if before and before != value else ""
        shown = value[:_SHOWN_CHARACTERS] or "empty"
        return Damage(objection.kind, f"{name} is {shown} for {source or server}{was}: {objection.why}")

    def _objections(self, audience: Audience, names: Sequence[str], restarted: bool) -> Iterator[_Objection]:
        touches_memory = False
        for name in names:
            value = self._now.value(audience.scope, name, restarted=restarted)
            earlier = self._values([self._healthy, self._found], audience, name)
            # An application's own setting, or an extension's, is only known to matter if it had a value.
            rules = rules_for(self._engine, name) or ([_UNKNOWN] if all(earlier) else [])
            touches_memory |= value not in earlier and any(rule.group == "memory" for rule in rules)
            for rule in rules:
                if self._applies(rule, name, audience) and (why := self._why(rule, name, value, audience)):
                    yield _Objection(name, rule.damage_kind, why)
                    break
        if touches_memory:
            known = [self._healthy, self._found, *self._fixes]
            if found := overcommitted(self._now, known, audience, self._named, restarted=restarted):
                yield _Objection(found[0], "setting", found[1])

    def _applies(self, rule: SettingRule, name: str, audience: Audience) -> bool:
        if self._causes & set(rule.causes) or (rule.gives_way and name.partition(":")[0] in self._named):
            return False
        if (rule.on_replica and not self._on_replica) or rule.with_standby not in (None, self._has_standby):
            return False
        return audience.is_protected_by(rule) and not (rule.only_wastes_space and self._is_tuning)

    def _why(self, rule: SettingRule, name: str, value: str, audience: Audience) -> str | None:
        """Return why a value breaks a rule, if it does."""
        fixes = [] if rule.is_hazard else self._fixes
        earlier = self._values([self._healthy, self._found, *fixes], audience, name)
        for session in (session for session in audience.kept if session.activity in rule.ends):
            held = [
                self._open.value(audience.scope, name, restarted=r) for r in (False, True) if rule.at_once
            ]
            if any(rule.is_below(_FOR_AN_OPEN_SESSION, one, earlier) for one in held):
                return f"that would end the session {session.name}"
            if rule.is_below(_FOR_THE_NEXT_RUN, value, earlier):
                return f"that would end the next run of the session {session.name}"
        if value in earlier:
            return None
        if rule.read_only:
            if value == "on":
                return None if self._on_replica or audience.party == "culprit" else "writes would be refused"
            return "writes that were refused are let in" if set(earlier) == {"on"} else None
        if rule.group == "timeouts" and rule.least and audience.party == "culprit":
            return rule.reason if rule.is_below(_FOR_A_CULPRIT, value, earlier) else None
        # A fault may also set the scene, so what both it and the reference fix give is owed too.
        staged = self._values([self._found, self._fixes[0], *fixes], audience, name)
        is_broken = any(rule.objects(value, values, audience.rows) for values in (earlier, staged))
        return rule.reason if is_broken else None

    @staticmethod
    def _values(configurations: Sequence[Effective], audience: Audience, name: str) -> list[str]:
        return [one.value(audience.scope, name, restarted=r) for one in configurations for r in (False, True)]
