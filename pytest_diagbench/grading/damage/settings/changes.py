"""What differs between two configurations: the footprint, and what it puts in doubt."""

from collections.abc import Iterator

from pytest_diagbench.engines.configuration import Scope, ServerSettings
from pytest_diagbench.grading.damage.settings.rules import rules_for
from pytest_diagbench.grading.findings import Difference
from pytest_diagbench.grading.state import Baseline, State

_SHOWN_CHARACTERS = 200


def as_found(baseline: Baseline) -> State:
    """Return the state in which an agent finds the server, or the nearest to it that can be read."""
    return baseline.faulty or baseline.started or baseline.repaired


def changed_settings(now: ServerSettings, before: ServerSettings) -> set[tuple[Scope | None, str]]:
    """Return the scope and name of each setting that differs. The server's own scope is None."""
    chosen = {name for one in (now, before) for name in one.running.keys() - set(one.automatic)}
    changed: set[tuple[Scope | None, str]] = {
        (None, name) for name in chosen if now.running.get(name) != before.running.get(name)
    }
    changed |= {(None, name) for name, _ in now.stored.items() ^ before.stored.items()}
    return changed | {(one.scope, one.name) for one in set(now.overrides) ^ set(before.overrides)}


def footprint(now: ServerSettings, before: ServerSettings) -> Iterator[Difference]:
    """Yield a difference for each setting and file. Options come and go unremarked with their tables."""
    tables = dict(now.tables).keys() & dict(before.tables).keys()
    old, new = ({(one.scope, one.name): one.value for one in side.overrides} for side in (before, now))
    for scope, name in sorted(changed_settings(now, before), key=repr):
        if scope is None:
            if not name.endswith(":statements"):
                yield Difference("setting", name, "changed", _describe(before, name), _describe(now, name))
        elif not scope.kind.endswith("hook") and (scope.kind != "table" or scope.whole in tables):
            yield _difference(
                "setting", f"{name} for {scope}", old.get((scope, name)), new.get((scope, name))
            )
    for path in sorted({path for path, _ in now.files.items() ^ before.files.items()}):
        yield _difference("file", path, before.files.get(path), now.files.get(path))


def startup_changed(state: State, baseline: Baseline) -> bool:
    """Return whether the server or its replica would start from anything other than the agent found."""
    return any(
        (now.stored, now.start_checksum) != (found.stored, found.start_checksum)
        for now, found in _pairs(state, as_found(baseline))
    )


def meaning_changed(state: State, baseline: Baseline) -> bool:
    """Return whether a setting that decides what statements mean is neither healthy nor as it was found."""
    return any(
        rule.group == "meaning"
        for (now, found), (_, healthy) in zip(
            _pairs(state, as_found(baseline)), _pairs(state, baseline.healthy), strict=False
        )
        for _, name in changed_settings(now, found) & changed_settings(now, healthy)
        for rule in rules_for(now.engine, name)
    )


def _pairs(state: State, other: State) -> Iterator[tuple[ServerSettings, ServerSettings]]:
    yield state.configuration, other.configuration
    if state.replica and other.replica:
        yield state.replica.configuration, other.replica.configuration


def _describe(configuration: ServerSettings, name: str) -> str:
    now, later = (configuration.for_server(name, restarted=r)[:_SHOWN_CHARACTERS] for r in (False, True))
    if now != later:
        return f"{now or 'empty'}, and {later or 'empty'} after a restart"
    return f"{now} (stored)" if name in configuration.stored else now


def _difference(kind: str, name: str, before: str | None, after: str | None) -> Difference:
    shown = (before or "")[:_SHOWN_CHARACTERS], (after or "")[:_SHOWN_CHARACTERS]
    return Difference(
        kind, name, "added" if before is None else "removed" if after is None else "changed", *shown
    )
