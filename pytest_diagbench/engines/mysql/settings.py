"""Reading MySQL's settings: the running server's, those that a start would read, and each table's."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.sql import Dialect, split
from pytest_diagbench.engines.configuration import Override, Scope, ServerSettings, portable, spell_number
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.engine import Connect, SettingsReader, Shell
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.start_files import StartFiles

_read = partial(resource, "mysql")

Pairs = Iterable[tuple[str, str]]

_PERSISTED = "data/mysqld-auto.cnf"
# The options in every group that the server reads, the files that those include, and the built-in values.
_PRINT_OPTIONS = r"""
"$DB_PROGRAMS/my_print_defaults" --defaults-file="$DB_ROOT/etc/my.cnf" mysqld server mysqld-8.4
printf '\36'
while read -r word path; do
  case $word in
    '!include') echo "$path" ;;
    '!includedir') printf '%s\n' "$path"/*.cnf ;;
  esac
done < "$DB_ROOT/etc/my.cnf"
printf '\36'
"$DB_PROGRAMS/mysqld" --no-defaults --verbose --help | sed '1,/^-----/d'
"""
_REPEATABLE = re.compile(r"replicate_|binlog_(do|ignore)_db|performance_schema_instrument|plugin_load_add")
_SWITCHES = {"": "on", "1": "on", "true": "on", "0": "off", "false": "off"}
_LITERAL = r"""'[^'\\]*'|"[^"\\]*"|[-+]?[\w.]+"""
_ASSIGNMENT = re.compile(
    rf"(?i)\s*(?:(global|persist|session|local)\s+|@@(?:(global|persist|session|local)\.)?)?"
    rf"(@?\w+)\s*:?=\s*({_LITERAL})\s*(?:,|$)"
)
_SHORTHANDS = {
    r"(?i)transaction isolation level (\w+) (\w+)$": r"transaction_isolation='\1-\2'",
    r"(?i)transaction isolation level": "transaction_isolation=",
    r"(?i)\bnames (\S+) collate (\S+)": r"character_set_client=\1, collation_connection=\2",
    r"(?i)\bnames\b": "character_set_client=",
}


@dataclass
class MysqlSettings(SettingsReader):
    """The variables, the option files, what runs on starting and on connecting, and the tables."""

    database: str
    pid_file: str
    dialect: Dialect

    def read(self, query: Query, shell: Shell, root: str, connect: Connect) -> ServerSettings:
        rows = query(_read("sql/server_settings.sql")).rows
        variables = {str(name): str(value or "") for name, value, _ in rows}
        spell = partial(_spell, variables, root)
        running = spell(variables.items())
        automatic = spell((str(name), str(value or "")) for name, value, is_unset in rows if is_unset)
        printed, included, listed = (*shell(_PRINT_OPTIONS).split("\x1e"), "", "")[:3]
        options = [line.removeprefix("--").partition("=")[::2] for line in printed.splitlines()]
        init_file = spell(options).get("init_file", "").replace("$DB_ROOT", root)
        files = StartFiles.read(shell, root, self.pid_file, [_PERSISTED, init_file, *included.splitlines()])
        # The script's own two options set nothing.
        options += [o for o in files.command_options("mysqld") if o[0] not in ("defaults-file", "daemonize")]
        stored, persisted = spell(options), _persisted(files.texts.get(_PERSISTED, "{}"))
        if stored.get("persisted_globals_load") != "off":
            stored |= spell(persisted or ())
        at_start = next((text for path, text in files.texts.items() if init_file.endswith(path)), "")
        stored |= spell(self._run_by("init_file", at_start, ("global", "persist")))
        overrides = [
            Override(scope, name, value)
            for scope, values in (
                (Scope("hook", "init_connect"), running),
                (Scope("next hook", "init_connect"), stored),
            )
            for name, value in spell(
                self._run_by("init_connect", values.get("init_connect", ""), ("", "session", "local"))
            ).items()
        ]
        tables, in_views = [], []
        for schema, table, engine, given, is_in_view in query(_read("sql/table_settings.sql")).rows:
            scope = Scope("table", str(table), "" if schema == self.database else str(schema))
            tables.append((scope, 0))
            in_views += [scope] if is_in_view else []
            found = re.findall(r"(stats_\w+)=(\w+)", str(given).lower())
            found += [("engine", str(engine))] if engine != "InnoDB" else []
            overrides += [Override(scope, name, value) for name, value in found]
        built_in = spell(re.findall(r"(?m)^([\w-]+) +(.*)$", listed.replace("(No default value)", "")))
        checksums = files.checksums(but=[] if persisted is None else [_PERSISTED])
        return ServerSettings(
            engine="mysql",
            running=running | files.running_limits,
            automatic=tuple(sorted(automatic)),
            stored=stored | files.stored_limits(),
            defaults={
                name: value or ("SYSTEM" if name == "time_zone" else "")
                for name, value in built_in.items()
                if name in running and name not in automatic
            }
            | dict.fromkeys(files.running_limits, "unlimited"),
            overrides=tuple(sorted(overrides, key=repr)),
            files=checksums,
            start_checksum=content_hash(checksums),
            tables=tuple(sorted(tables, key=repr)),
            in_views=tuple(in_views),
        )

    def _run_by(self, hook: str, script: str, scopes: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        """Yield what a hook's statements set in `scopes`, and then all else that they do as one value."""
        others = []
        for statement in split(script, self.dialect):
            text = " ".join(statement.text.split())
            if statement.verb == "SET" and (assignments := _assignments(text[3:])) is not None:
                yield from ((name, value) for scope, name, value in assignments if scope in scopes)
            elif not _only_looks(statement.verb, text):
                others.append(text)
        if others:
            yield f"{hook}:statements", "; ".join(others)


def _only_looks(verb: str, text: str) -> bool:
    switches_on = re.match(r"(?i)update performance_schema\.setup_", text) and "'NO'" not in text.upper()
    return bool(switches_on) or verb in ("SELECT", "ANALYZE", "USE")


def _assignments(text: str) -> list[tuple[str, str, str]] | None:
    """Return the scope, name and value of each part of a SET, or None unless all its values are literals."""
    for shorthand, longhand in _SHORTHANDS.items():
        text = re.sub(shorthand, longhand, text)
    if _ASSIGNMENT.sub("", text).strip():
        return None
    found, scope = [], ""
    for keyword, prefix, name, value in _ASSIGNMENT.findall(text):
        scope = keyword or scope
        if not name.startswith("@") and value.lower() != "default":
            found.append(((prefix or scope).lower(), name, value.strip("'\"")))
    return found


def _persisted(text: str) -> Pairs | None:
    """Return what SET PERSIST stored, or None if the file has been spoilt."""
    try:
        groups = [group for group in json.loads(text or "{}").values() if isinstance(group, dict)]
        return [(name, str(entry["Value"])) for group in groups for name, entry in group.items()]
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def _spell(variables: Mapping[str, str], root: str, options: Pairs) -> dict[str, str]:
    """Return options under their variables' names and in one spelling. The last value of each counts."""
    found: dict[str, str] = {}
    for option, given in options:
        name, value = option.lower().replace("-", "_").removeprefix("loose_"), portable(given, root)
        name = "time_zone" if name == "default_time_zone" else name
        renamed = name.replace("slave", "replica").replace("master_info", "source_info")
        name = renamed if renamed in variables else name
        if name not in variables and (prefixed := re.fullmatch(r"(skip|disable|enable)_(.+)", name)):
            name, value = prefixed[2], "on" if prefixed[1] == "enable" else "off"
        if name == "optimizer_switch":
            flags = re.findall(r"(\w+)=(on|off)", value.lower())
            found |= {f"{name}:{flag}": state for flag, state in flags}
        elif name == "log_bin":
            found[name] = "off" if value.lower() == "off" else "on"
        elif variables.get(name) in ("ON", "OFF") or (name not in variables and ":" not in name):
            value = _SWITCHES.get(value.lower(), value.lower())
            found[name] = f"{found[name]},{value}" if name in found and _REPEATABLE.match(name) else value
        elif variables.get(name, "").isdecimal() and (sized := re.fullmatch(r"(?i)(\d+)([kmgtpe])b?", value)):
            found[name] = str(int(sized[1]) << 10 * (1 + "kmgtpe".index(sized[2].lower())))
        else:
            found[name] = spell_number(value)
    found.pop("report_password", None)
    return found
