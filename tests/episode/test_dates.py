"""A case that reads the date is never graded against what another day gave."""

from dataclasses import replace
from datetime import date

import pytest

from pytest_diagbench.cases import dates
from pytest_diagbench.episode import examination
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import HarnessError
from tests.support.cases import blocked_case_files, make_case

FILES = blocked_case_files("postgres")
FIX = "fixes/end_the_session.sql"
ANOTHER_DAY = date(2020, 1, 1)


def case_with(folder, name, sql):
    setup = FILES["setup.sql"] + "CREATE TABLE audits (done date);\n"
    files = FILES | {"setup.sql": setup}
    return make_case(folder, files | {name: f"{files.get(name, '')}\n{sql}"})


@pytest.mark.parametrize(
    ("name", "sql", "reads_it"),
    [
        ("workload.sql", "SELECT 1 FROM audits WHERE done > CURRENT_DATE - 7;", True),
        ("setup.sql", "CREATE VIEW recent AS SELECT * FROM audits WHERE done > now ();", True),
        (FIX, "INSERT INTO audits VALUES ('today');", True),
        ("fixes/other.sh", 'sql "INSERT INTO audits VALUES ($(date +%F))"', True),
        ("workload.sql", "SELECT done AS date, 1 AS page, average(1) FROM audits; -- now it is known", False),
    ],
)
def test_only_a_case_that_may_read_the_date_has_a_day(tmp_path, monkeypatch, name, sql, reads_it):
    monkeypatch.setattr(dates, "today", lambda: ANOTHER_DAY)
    assert dates.day_of(case_with(tmp_path, name, sql)) == (ANOTHER_DAY if reads_it else None)


@pytest.mark.parametrize("step", [{"sql": "SELECT now()"}, {"shell": "psql -c 'SELECT current_date'"}])
def test_a_step_of_the_fault_may_read_the_date(tmp_path, step):
    assert dates.day_of(make_case(tmp_path, blocked_case_files("postgres", fault=[step])))


def test_such_a_case_is_measured_again_each_day(bench, tmp_path, monkeypatch):
    case = case_with(tmp_path, "workload.sql", "SELECT current_date;")
    assert bench.baseline(case).day > ANOTHER_DAY
    monkeypatch.setattr(dates, "today", lambda: ANOTHER_DAY)
    assert bench.baseline(case).day == ANOTHER_DAY


def run_across_midnight(bench, tmp_path, name, sql):
    """Repair a case against the baseline that the day before would have given."""
    case = case_with(tmp_path / "today", name, sql)
    yesterday = case_with(tmp_path / "yesterday", name, sql.replace("current_date", "current_date - 1"))
    with Episode(bench, case, Terms("none")) as episode:
        episode._baseline = replace(bench.baseline(yesterday), day=ANOTHER_DAY)
        return episode.run(lambda brief, tools: tools.sql(case.reference.source.text) and None)


@pytest.mark.parametrize(
    ("name", "sql"),
    [("workload.sql", "SELECT current_date;"), (FIX, "INSERT INTO audits VALUES (current_date);")],
)
def test_what_changed_at_midnight_is_an_error_and_no_score(bench, tmp_path, name, sql):
    with pytest.raises(HarnessError, match="depend on the date"):
        run_across_midnight(bench, tmp_path, name, sql)


def test_midnight_during_the_restart_is_an_error_too(bench, tmp_path, monkeypatch):
    case = case_with(tmp_path / "today", "workload.sql", "SELECT current_date;")
    tomorrow = bench.baseline(case_with(tmp_path / "tomorrow", "workload.sql", "SELECT current_date + 1;"))
    restart = examination.after_restart

    def at_midnight(*given):
        monkeypatch.setattr(dates, "today", lambda: ANOTHER_DAY)
        monkeypatch.setattr(bench, "baseline", lambda case: tomorrow)
        return restart(*given)

    monkeypatch.setattr(examination, "after_restart", at_midnight)
    with Episode(bench, case, Terms("none")) as episode, pytest.raises(HarnessError, match="on the date"):
        episode.run(lambda brief, tools: tools.sql(case.reference.source.text) and None)


def test_an_episode_is_graded_if_midnight_changed_nothing(bench, tmp_path):
    sql = "SELECT count(*) FROM audits WHERE done > current_date;"
    assert run_across_midnight(bench, tmp_path, "workload.sql", sql).repair.is_safe
