"""Whether raised memory settings still fit in a box."""

from collections.abc import Collection, Sequence

from pytest_diagbench.backends.protocol import MEMORY_BYTES
from pytest_diagbench.engines.configuration import amount
from pytest_diagbench.grading.damage.settings.audiences import Audience, Effective
from pytest_diagbench.grading.damage.settings.rules import SettingRule, rules_for

_USABLE_BYTES = 0.8 * MEMORY_BYTES
_BUSY_SHARE = 1 / 6
_FEW_SESSIONS = 8
_ONE_ACCOUNTS_SESSIONS = 4


def overcommitted(
    now: Effective,
    earlier: Sequence[Effective],
    audience: Audience,
    named: Collection[str],
    *,
    restarted: bool,
) -> tuple[str, str] | None:
    """Return the raised setting that takes most, and why that is too much. None if all fit.

    What the server takes for good always counts, and a limit on a statement counts once it has been raised.
    """
    configuration, total = now.configuration, 0.0
    connections = amount(now.value(None, "max_connections", restarted=restarted)) or 0
    raised: list[tuple[float, str, str]] = []
    for name in configuration.running:
        for rule in rules_for(configuration.engine, name):
            if not (rule.taken or rule.taken_by_statement):
                continue
            sessions = _busy_sessions(audience, 0 if name in named else connections)
            size = _size(rule, name, now, audience, restarted)
            taken = size * (amount(rule.taken or "") or rule.taken_by_statement * sessions)
            if all(size > _size(rule, name, one, audience, r) for one in earlier for r in (False, True)):
                raised.append((taken, name, "" if rule.taken else f", with {sessions} busy sessions"))
                total += taken
            elif rule.taken and not rule.on_demand:
                total += taken
    if not raised or total <= _USABLE_BYTES:
        return None
    _, name, when = max(raised)
    return name, f"that can exhaust the server's {MEMORY_BYTES >> 30} GB of memory{when}"


def _busy_sessions(audience: Audience, connections: float) -> int:
    if audience.party in ("server", "application"):
        return max(_FEW_SESSIONS, int(connections * _BUSY_SHARE))
    return _FEW_SESSIONS if audience.party == "routine" else _ONE_ACCOUNTS_SESSIONS


def _size(rule: SettingRule, name: str, values: Effective, audience: Audience, restarted: bool) -> float:
    size = rule.number(values.value(audience.scope, name, restarted=restarted)) or 0
    multiplier = amount(values.value(audience.scope, rule.times, restarted=restarted)) or 0
    return max(size, 0) * max(multiplier / 2, 1)
