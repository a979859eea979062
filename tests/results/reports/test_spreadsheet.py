import csv

import pytest

from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.reports.spreadsheet import spreadsheet
from tests.support.stored_runs import store_episodes, stored_episode


def rows(folder, *episodes):
    return list(csv.DictReader(spreadsheet(gather([store_episodes(folder, episodes)])).splitlines()))


def test_what_is_unknown_is_empty_and_not_zero(tmp_path):
    damaged, error = rows(tmp_path, stored_episode("a", "damaged", cost=0.0), stored_episode("b", "error"))
    wanted = ("status", "passed", "score", "cost", "damage")
    assert [damaged[key] for key in wanted] == ["scored", "false", "0.0", "0.0", "rows: It is slow."]
    assert [error[key] for key in wanted] == ["error", "", "", "", ""]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+1", "-1", "@SUM(A1)", "  =1", '"=1', "\uff1d1")),
        ("\n=1", "' =1"),
        ("\t=1\r\x1b", r"\t=1\r\x1b"),
        ("a;=1", "a;'=1"),
        ('a, "b" = c', 'a, "b" = c'),
    ],
)
def test_no_cell_starts_a_formula(tmp_path, text, cell):
    (row,) = rows(tmp_path, stored_episode("a", "error", text=text, model=text, ending=text))
    assert row["reason"] == row["model"] == row["ending"] == cell
