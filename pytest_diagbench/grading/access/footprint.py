"""Every difference in accounts, grants and host rules from what the agent found."""

from collections.abc import Iterator, Mapping

from pytest_diagbench.engines.access import AccessControl, Account, HostRule
from pytest_diagbench.grading.access.admission import unloaded_differences
from pytest_diagbench.grading.access.standard import Standard
from pytest_diagbench.grading.findings import Difference

_LONGEST = 300


def access_footprint(now: AccessControl, standard: Standard) -> Iterator[Difference]:
    """Yield the differences, harmless or not."""
    found = standard.found
    before, after = _described(found, now), _described(now, found)
    for kind, name in sorted(before.keys() | after.keys()):
        old, new = before.get((kind, name)), after.get((kind, name))
        if old != new:
            yield _difference(kind, name, old, new)
    for name in sorted(found.accounts.keys() & now.accounts.keys()):
        if _has_another_password(now.accounts[name], standard):
            yield Difference("password", f"of {name}", "changed")
    for name, (old_lines, new_lines) in _host_files(found, now).items():
        if old_lines != new_lines:
            gone = "; ".join(line for line in old_lines if line not in new_lines)
            come = "; ".join(line for line in new_lines if line not in old_lines)
            yield _difference("host rule", name, gone, come)


def _described(access: AccessControl, other: AccessControl) -> dict[tuple[str, str], str]:
    """What merely comes or goes with an object is part of that object's own entry."""
    described = {
        (entry.kind, entry.name): entry.value
        for entry in access.entries
        if not (entry.is_default and entry.target and entry.target not in other.securables)
    }
    described |= {("account", name): _summary(account) for name, account in access.accounts.items()}
    limits = access.connection_limits.items()
    return described | {("connection limit", f"of database {name}"): str(limit) for name, limit in limits}


def _summary(account: Account) -> str:
    terms = [f"{term}: {value}" for term, value in sorted(account.terms.items())]
    limits = [f"at most {limit} {name}" for name, limit in sorted(account.limits.items())]
    return ", ".join(["can't log in" if account.is_locked else "can log in", *terms, *limits])


def _has_another_password(account: Account, standard: Standard) -> bool:
    found, healthy = standard.found.accounts[account.name], standard.healthy.accounts.get(account.name)
    if standard.is_same_password(account, found):
        return False
    # A password that the fault sets has another salt on each server, so only a known one can be compared.
    is_salted_anew = found.password and not (healthy and healthy.password == found.password)
    is_restored = healthy and healthy.password == account.password
    return not (
        is_salted_anew and account.password and not is_restored and not standard.known_password(found)
    )


def _host_files(*states: AccessControl) -> Mapping[str, list[list[str]]]:
    def unreadable(access: AccessControl, name: str) -> list[str]:
        return ["a line that can't be loaded"] * (name in access.unreadable)

    return {
        "in pg_hba.conf": [
            [*map(_line, one.host_rules or ()), *unreadable(one, "pg_hba.conf")] for one in states
        ],
        "in pg_ident.conf": [
            [*map(" ".join, one.user_maps), *unreadable(one, "pg_ident.conf")] for one in states
        ],
        "as loaded": [list(unloaded_differences(one)) for one in states],
    }


def _line(rule: HostRule) -> str:
    """An option's value may be a secret."""
    options = (option if option.startswith("map=") else option.partition("=")[0] for option in rule.options)
    fields = [rule.type, ",".join(rule.databases), ",".join(rule.users), rule.address, rule.method, *options]
    return " ".join(filter(None, fields))


def _difference(kind: str, name: str, old: str | None, new: str | None) -> Difference:
    values = (old or "")[:_LONGEST], (new or "")[:_LONGEST]
    return Difference(
        kind, name, "added" if old is None else "removed" if new is None else "changed", *values
    )
