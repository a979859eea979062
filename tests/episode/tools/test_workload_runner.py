"""The tool `run_workload`."""

from pytest_diagbench.episode.lifecycle import Episode, Terms
from tests.support.cases import blocked_case_files, make_case, slow_case_files


def test_it_shows_the_cost_that_the_grader_finds(bench, tmp_path):
    case = make_case(tmp_path, slow_case_files("postgres", rewrite=True))
    with Episode(bench, case, Terms(tier="none")) as episode:
        tools = episode.open().tools
        assert "buffers, over the bar of" in tools.run_workload().text
        assert "returned 1 result sets, not 8" in tools.run_workload("SELECT 1").text
        assert tools.run_workload("DROP TABLE parcels").text.startswith(
            "not run: the rewritten workload adds"
        )
        tools.sql("CREATE INDEX ON parcels (customer)")
        shown = tools.run_workload().text
        (work,) = episode.grade().repair.measures
    assert shown.startswith("it ran to its end, with the right results")
    assert f"work: {work.repaired:,.0f} buffers, within the bar of {3 * work.healthy + 50:,.0f}" in shown


def test_it_names_no_check_and_shows_a_cost_where_no_symptom_is_one(bench, tmp_path):
    check = {"kind": "check", "name": "forgetful clerks", "max": 0}
    check["sql"] = "SELECT count(*) FROM performance_schema.processlist WHERE user = 'clerk'"
    case = make_case(tmp_path, blocked_case_files("mysql", symptom=[{"kind": "blocked"}, check]))
    with Episode(bench, case, Terms(tier="none")) as episode:
        tools = episode.open().tools
        assert "waiting for a row lock" in tools.run_workload().text
        assert tools.run_workload("SELECT 1").text == "not run: the application's SQL can't be changed here"
        tools.sql(case.reference.source.text)
        shown = tools.run_workload().text
    assert "page reads, within the bar" in shown
    assert "clerks" not in shown + episode.brief.prompt
