"""The inventory is complete by construction: each system catalog is read, or left out for a reason."""

import re

import pytest
import yaml

from pytest_diagbench.cases.builds import BUILDS
from pytest_diagbench.cases.case import Source
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.grading.damage.settings.rules import rules_for
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.grading.state import read_state
from pytest_diagbench.servers.session import Session

# The views of PostgreSQL's information_schema and of MySQL's sys only present these anew.
CATALOGS = {
    "postgres": "SELECT relname FROM pg_class WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind IN ('r', 'v')",
    "mysql": (
        "SELECT lower(concat(table_schema, '.', table_name)) FROM information_schema.tables "
        "WHERE table_schema IN ('mysql', 'information_schema', 'performance_schema')"
    ),
}


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)
def test_each_system_catalog_and_each_setting_is_accounted_for(bench, monkeypatch, build):
    listed = yaml.safe_load(resource(build.engine, "catalogs.yaml"))
    sent, run = [], Session.run
    with bench.templates.empty_server(get_engine(build.engine, None, build)) as server:
        catalogs = {name for (name,) in server.query(CATALOGS[build.engine]).rows}
        server.load(Source("a table", "CREATE TABLE seats (id int PRIMARY KEY);"))
        monkeypatch.setattr(
            Session, "run", lambda self, sql, **how: sent.append(sql) or run(self, sql, **how)
        )
        settings = read_state(server, ()).configuration.running
    irrelevant = {name for names in listed["irrelevant"].values() for name in names}
    assert catalogs - irrelevant == set(listed["read"])
    without_text = re.sub(r"--.*|'(?:[^'\n]|'')*'", "", "\n".join(sent).lower())
    assert [name for name in listed["read"] if not re.search(rf"\b{re.escape(name)}\b", without_text)] == []
    assert [name for name in settings if not rules_for(build.engine, name)] == []


def test_a_counter_is_read_right_before_its_table_is_first_opened(bench):
    table = (
        "CREATE TABLE `zoë's` (id int AUTO_INCREMENT PRIMARY KEY); INSERT INTO `zoë's` VALUES (1), (2), (3);"
    )
    with bench.templates.empty_server(get_engine("mysql")) as server:
        server.load(Source("a table", table))
        assert restart(server) is None
        facts = server.engine.catalog.facts(server.query)
    assert [one.counter.next for one in facts if one.counter] == [4]
