"""All that differs between PostgreSQL and MySQL."""

from functools import cache
from importlib import import_module

from pytest_diagbench.cases.builds import DEFAULTS, Build
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import Database
from pytest_diagbench.engines.engine import Engine

NAMES = ("postgres", "mysql")


@cache
def get_engine(name: str, database: Database | str | None = None, build: Build | None = None) -> Engine:
    """Return the engine that a case names, for its own `database` if it has one.

    The driver is imported only now.
    """
    engine: Engine = import_module(f"{__name__}.{name}.engine").create_engine(
        database, build or DEFAULTS[name]
    )
    return engine


def engine_of(case: Case, database: str | None = None) -> Engine:
    """Return the engine that a case runs on, in `database`.

    A set-up may make the database that its case runs in, so only `Templates.engine` and a running server know
    its name for sure.
    """
    return get_engine(case.spec.engine, case.spec.imported or database or case.spec.database, case.build)
