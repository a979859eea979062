"""Putting a request's values into an endpoint's SQL."""

import re
from collections.abc import Mapping

from pytest_diagbench.cases.oncall.schema import TOKEN, ServiceEndpoint

_PLACEHOLDER = re.compile(r"'(?:[^']|'')*'|--[^\n]*|::|:([A-Za-z_]\w*)")


def bound(sql: str, params: Mapping[str, int], token: str) -> str:
    """Return `sql` with a value for each `:name` outside its strings and comments."""
    values = {name: f"({n})" if n < 0 else str(n) for name, n in params.items()} | {TOKEN: f"'{token}'"}
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), sql)


def example(endpoint: ServiceEndpoint) -> str:
    """Return a request to `endpoint`, with the middle of each range."""
    params = {name: sum(ends) // 2 for name, ends in endpoint.params.items()}
    return closed(bound(endpoint.sql, params, "example"))


def closed(sql: str) -> str:
    """Return `sql` with a semicolon at its end, where no comment can swallow it."""
    sql = sql.rstrip().removesuffix(";")
    return sql + ("\n;\n" if "--" in sql.rpartition("\n")[2] else ";\n")
