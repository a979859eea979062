"""Advice from the plans of real servers."""

import re

import pytest

from pytest_diagbench.agents.published.dbot.experts import experts
from pytest_diagbench.agents.published.dbot.instruments import AdviseIndexes, InstrumentSet
from pytest_diagbench.agents.published.inspection import Inspector


@pytest.fixture
def advice(live_episode):
    episode = live_episode()
    instruments = InstrumentSet(episode.brief, episode.tools, Inspector(episode.brief, episode.tools))
    return lambda sql: instruments.use(AdviseIndexes(sql=sql), experts()["index"], leave=0).text


@pytest.mark.parametrize(
    ("sql", "columns"),
    [
        ("", ["customer"]),
        ("SELECT * FROM parcels AS p WHERE p.customer > 4990 AND p.grams IN (3, 4)", ["grams, customer"]),
        ("UPDATE parcels SET grams = 1 WHERE customer = 7", ["customer"]),
        ("SELECT * FROM parcels a JOIN parcels b ON b.grams = a.customer WHERE a.id < 50", ["grams"]),
        ("SELECT * FROM parcels WHERE id = 7", []),
        ("SELECT sum(grams) FROM parcels", []),
    ],
)
def test_a_candidate_has_the_columns_that_a_full_scan_tests(advice, sql, columns):
    text = advice(sql)
    assert "parcels" in text
    assert re.findall(r"Candidate: .* parcels .*\((.*)\)", text) == columns, text


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("abs(customer) = 7", "no plain index serves the test of customer"),
        ("customer = 7 OR grams = 3", "each of customer, grams may need an index"),
        ("missing = 7", "missing"),
    ],
)
def test_where_one_new_index_would_not_help_none_is_advised(advice, condition, expected):
    text = advice(f"SELECT * FROM parcels WHERE {condition}")
    assert expected in text
    assert "Candidate" not in text


def test_an_index_that_exists_is_not_advised_again(advice, lost_index):
    unused = {
        "postgres": "SELECT * FROM parcels WHERE id > 0",
        "mysql": "SELECT * FROM parcels IGNORE INDEX (PRIMARY) WHERE id > 0",
    }
    assert re.search("although (parcels_pkey|PRIMARY) covers id", advice(unused[lost_index.case.spec.engine]))


def test_a_scan_of_a_small_table_gets_no_advice(live_episode, advice):
    tools = live_episode().tools
    made = tools.sql(
        "CREATE TABLE depots AS SELECT id, grams FROM parcels WHERE id < 9; GRANT SELECT ON depots TO app"
    )
    try:
        assert not made.is_error
        assert "No plan reads a large table whole" in advice("SELECT * FROM depots WHERE grams = 1")
    finally:
        tools.sql("DROP TABLE depots")
