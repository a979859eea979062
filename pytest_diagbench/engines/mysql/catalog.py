"""Reading MySQL's objects, settings, tables, errors and timeouts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from pytest_diagbench.engines.catalog import Fact, Relation, Signal, facts_from, relations_from
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.engine import Catalog, Shell
from pytest_diagbench.engines.mysql.privileges import privilege_facts
from pytest_diagbench.engines.resources import resource

_read = partial(resource, "mysql")

_ON = ("1", "on", "true", "")
_DURABLE = {
    "innodb_flush_log_at_trx_commit": ("1",),
    "sync_binlog": ("1",),
    "innodb_doublewrite": (*_ON, "detect_and_recover"),
    "innodb_redo_log_enabled": _ON,
    "innodb_flush_method": ("fsync", "o_dsync", "o_direct", "o_direct_no_fsync"),
    "innodb_force_recovery": ("0",),
}
_CHECKS = ("foreign_key_checks", "unique_checks")
_LOOSENS = re.compile(r"foreign_key_checks|unique_checks|sql_mode", re.IGNORECASE)
_STRICT = re.compile(r"strict_(trans|all)_tables|traditional", re.IGNORECASE)
_MEANING = ("init_connect", "sql_select_limit", "sql_mode", "transaction_isolation")
# Every group that the server reads.
_PRINT_OPTIONS = (
    '"$DB_PROGRAMS/my_print_defaults" --defaults-file="$DB_ROOT/etc/my.cnf" mysqld server mysqld-8.4'
)

# Errors and timeouts come from `performance_schema`, described by `perror` and by the server's help.
# Numbers from 10,000 go only to the server's log.
_ERROR_NUMBERS = (
    "SELECT error_number FROM performance_schema.events_errors_summary_global_by_error "
    "WHERE error_number < 10000 ORDER BY 1"
)
_TIMEOUTS = (
    "SELECT variable_name FROM performance_schema.global_variables "
    "WHERE variable_name REGEXP '_timeout$|^max_execution_time$' AND variable_value REGEXP '^[0-9]+$'"
)
_ERROR = re.compile(r"^MySQL error code MY-0*(\d+) \((ER_\w+)\): (.+)", re.M)
# Warnings (but not those that strict mode makes errors), errors raised by hand, and plugins' errors.
_OUT_OF_REACH = re.compile(
    "UNUSED|WARN(?!_DATA)|DEPRECAT|SIGNAL|NDB|GROUP_REPL|GRP_RPL|_GR_|CLONE|AUDIT|KEYRING|FIREWALL"
    "|SECONDARY_ENGINE|BULK|_LH_|LOCKING_SERVICE"
)
_OPTION = re.compile(r"^  --([\w-]+)\S*((?:.*)(?:\n {20,}.*)*)", re.M)
_CONVERSION = re.compile(r"%[-#.*\d]*(?:ll|l|z)?[a-zA-Z]")


@dataclass
class MysqlCatalog(Catalog):
    """MySQL's catalog. Settings are judged in Python, because those in the option file can't be queried."""

    database: str

    def facts(self, query: Query, shell: Shell) -> list[Fact]:
        facts = list(privilege_facts(query))
        for name in ("rules", "objects"):
            facts += facts_from(query(_read("sql/scope.sql") + _read(f"sql/facts_{name}.sql")))
        settings = [tuple(map(str, row)) for row in query(_read("sql/all_settings.sql")).rows]
        for option in shell(_PRINT_OPTIONS).splitlines():
            name, _, value = option.removeprefix("--").partition("=")
            name = name.replace("-", "_").removeprefix("loose_")
            if negated := re.fullmatch(r"(?:skip|disable)_(.*)", name):
                name, value = negated[1], "off"
            settings.append(("the option file", name, value))
        last = {(scope, name): value for scope, name, value in settings}
        return facts + [
            fact for (scope, name), value in last.items() for fact in _setting_facts(scope, name, value)
        ]

    def relations(self, query: Query) -> list[Relation]:
        return relations_from(query(_read("sql/relations.sql").format(database=self.database)))

    def signals(self, query: Query, shell: Shell) -> list[Signal]:
        numbers = " ".join(str(number) for (number,) in query(_ERROR_NUMBERS).rows)
        errors = [
            Signal("error", number, _CONVERSION.sub("...", message).strip())
            for number, symbol, message in _ERROR.findall(shell(f"perror {numbers}"))
            if not _OUT_OF_REACH.search(symbol)
        ]
        helps = {
            option.replace("-", "_"): " ".join(text.split())
            for option, text in _OPTION.findall(shell("mysqld --no-defaults --verbose --help"))
        }
        names = [str(name) for (name,) in query(_TIMEOUTS).rows]
        timeouts = [Signal("timeout", name, helps[name]) for name in names if name in helps]
        return [*errors, *(timeout for timeout in timeouts if "deprecated" not in timeout.text)]


def _setting_facts(scope: str, name: str, value: str) -> Iterator[Fact]:
    shape, sentence = f"{name} {scope}", f"{name} is {value or 'empty'} for {scope}"
    yield Fact("hook" if name in _MEANING else "setting", f"{name} for {scope}", shape, value)
    if name in _DURABLE and value.lower() not in _DURABLE[name]:
        yield Fact("durability", sentence, f"{shape} {value}")
    if (name == "log_bin" and value.lower() == "off") or (
        name == "init_connect" and "log_bin" in value.lower()
    ):
        yield Fact("durability", sentence, shape)
    if (
        (name in _CHECKS and value.lower() not in _ON)
        or (name == "sql_mode" and not _STRICT.search(value))
        or (name == "init_connect" and _LOOSENS.search(value))
    ):
        yield Fact("bypass", f"invalid rows are let in, as {sentence}", shape)
    if name == "innodb_stats_auto_recalc" and value.lower() not in _ON:
        yield Fact("autovacuum", sentence, shape)
    if name == "grant_tables" and value == "off":
        yield Fact("privilege", f"every account has every right, as {sentence}", shape)
