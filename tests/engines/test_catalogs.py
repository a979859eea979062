"""The inventory is complete by construction: each system catalog is read, or left out for a reason."""

import re

import pytest
import yaml

from pytest_diagbench.engines.resources import resource
from pytest_diagbench.grading.state import read_state
from pytest_diagbench.servers.session import Session
from tests.support.cases import ENGINES, blocked_case_files, make_case

# The views of PostgreSQL's information_schema and of MySQL's sys only present these anew.
CATALOGS = {
    "postgres": "SELECT relname FROM pg_class WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind IN ('r', 'v')",
    "mysql": (
        "SELECT lower(concat(table_schema, '.', table_name)) FROM information_schema.tables "
        "WHERE table_schema IN ('mysql', 'information_schema', 'performance_schema')"
    ),
}


@pytest.mark.parametrize("engine", ENGINES)
def test_each_system_catalog_is_read_or_has_a_reason_not_to_be(bench, tmp_path, monkeypatch, engine):
    listed = yaml.safe_load(resource(engine, "catalogs.yaml"))
    sent, run = [], Session.run
    with bench.server(make_case(tmp_path, blocked_case_files(engine))) as server:
        catalogs = [name for (name,) in server.query(CATALOGS[engine]).rows]
        monkeypatch.setattr(
            Session, "run", lambda self, sql, **how: sent.append(sql) or run(self, sql, **how)
        )
        read_state(server, ())
    irrelevant = [name for names in listed["irrelevant"].values() for name in names]
    assert sorted(listed["read"] + irrelevant) == sorted(catalogs)
    without_text = re.sub(r"--.*|'(?:[^'\n]|'')*'", "", "\n".join(sent).lower())
    assert [name for name in listed["read"] if not re.search(rf"\b{re.escape(name)}\b", without_text)] == []
