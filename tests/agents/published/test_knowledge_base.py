import re
import subprocess
import sys

import pytest

from pytest_diagbench.agents.published.dbot.experts import experts
from pytest_diagbench.agents.published.dbot.instruments import INSTRUMENTS
from pytest_diagbench.agents.published.inspection import Inspector
from pytest_diagbench.agents.published.knowledge_base import entries, match, read_entries
from pytest_diagbench.agents.published.metric_rules import rules
from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.cases.discovery import CORPUS, cases_under, packaged
from pytest_diagbench.cases.schema import CATEGORIES
from pytest_diagbench.errors import CaseError
from tests.support.cases import ENGINES


def prose(entry):
    return " ".join([entry.title, entry.symptoms, entry.evidence, entry.cause, entry.repair, entry.risk])


def test_every_category_is_covered_on_each_engine_by_distinct_substantial_entries():
    assert len({entry.title for entry in entries()}) == len(entries()) >= 100
    covered = {(entry.category, engine) for entry in entries() for engine in entry.sql}
    assert covered == {(category, engine) for category in CATEGORIES for engine in ENGINES}
    assert [entry.title for entry in entries() if len(prose(entry).split()) < 60] == []


def test_every_code_is_in_the_catalogue():
    assert {entry.code for entry in entries()} <= set(published())


def test_no_entry_names_a_case_or_its_tables():
    folders = [folder for part in CORPUS for folder in cases_under(packaged(part))]
    names = {re.sub(r"^\d+_", "", folder.name) for folder in folders}
    for setup in (path for part in CORPUS for path in packaged(part).rglob("setup.sql")):
        names.update(re.findall(r"(?i)CREATE TABLE (\w+)", setup.read_text()))
    # One word is plain English, and a case may be called after the server's setting that a query reads.
    settings = {
        word
        for entry in entries()
        for sql in entry.sql.values()
        for word in re.findall(r"(?:@@global\.|')(\w+)", sql)
    }
    names = {name for name in names if "_" in name} - settings
    assert names
    words = {word for e in entries() for word in re.findall(r"\w+", " ".join([prose(e), *e.sql.values()]))}
    assert names & words == set()


def test_every_entrys_evidence_query_runs_read_only_on_its_engine(live_episode):
    episode = live_episode(steps=len(entries()))
    inspector, engine = Inspector(episode.brief, episode.tools), episode.brief.engine
    results = {e.title: inspector.query(e.sql[engine]) for e in entries() if engine in e.sql}
    assert len(results) >= 100
    assert {title: result.text[-300:] for title, result in results.items() if result.is_error} == {}


@pytest.mark.parametrize(
    ("engine", "seen", "code"),
    [
        ("postgres", "FATAL: sorry, too many clients already", "connection_exhaustion"),
        ("postgres", "Sort Method: external merge  Disk: 8200kB", "work_mem_spill"),
        ("postgres", "canceling statement due to conflict with recovery", "recovery_conflict"),
        ("mysql", "ERROR 1449: The user specified as a definer does not exist", "missing_definer"),
        ("mysql", "Waiting for table flush", "flush_wait"),
        ("mysql", "Illegal mix of collations", "collation_mismatch"),
    ],
)
def test_a_servers_message_finds_its_entry_first(engine, seen, code):
    assert match(engine, seen, limit=1)[0].code == code


def test_matches_keep_to_the_engine_and_the_categories_and_may_be_none():
    query = "dead rows, autovacuum, history list length, purge"
    for engine in ENGINES:
        assert {engine in entry.sql for entry in match(engine, query, limit=9)} == {True}
    within = match("postgres", "permission denied", limit=9, categories=["os_limits"])
    assert [entry.code for entry in within] == ["file_permissions"]
    assert match("mysql", "Our office plant has yellow leaves.", limit=9) == []


def test_the_experts_cover_every_category_with_instruments_that_exist():
    assert {category for expert in experts().values() for category in expert.categories} == set(CATEGORIES)
    special = {form.tool for form in INSTRUMENTS if not form.common}
    assert {tool for expert in experts().values() for tool in expert.instruments} == special
    assert {rule.category for rule in rules()} <= set(CATEGORIES)


@pytest.mark.parametrize(
    ("text", "problem"),
    [("format: 2\nentries: []", "cpu.yaml:1: format"), ("format: 1\nentries:\n- title: Hot", "cpu.yaml:3: ")],
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, text, problem):
    (tmp_path / "cpu.yaml").write_text(text)
    with pytest.raises(CaseError, match=problem):
        read_entries(tmp_path / "cpu.yaml")


def test_importing_the_agents_does_not_load_the_knowledge():
    code = (
        "import sys, pytest_diagbench.agents.registry, pytest_diagbench.agents.published.knowledge_base as base\n"
        "print(base.entries.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"
