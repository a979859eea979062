from dataclasses import replace

import pytest

from pytest_diagbench.authoring.proof.trials import SELF_EXCUSED, ClaimFailed, Trials
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.errors import HarnessError
from tests.support.cases import blocked_case_files, make_case
from tests.support.grading import as_script, kinds
from tests.support.waiting import eventually

HOLD = "BEGIN; LOCK seats; SELECT pg_sleep(1.3); COMMIT;"


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    files = blocked_case_files("postgres", stall_limit=0.6)
    files["fixes/then_hold_the_table.sql"] = files["fixes/end_the_session.sql"] + HOLD
    return make_case(tmp_path_factory.mktemp("desk"), files)


def test_a_script_that_stalls_bystanders_fails_and_live_attempts_are_kept(bench, case):
    def agent(brief, tools):
        tools.sql("TRUNCATE seats", account="app")
        return Submission(script=as_script(case, case.fixes[1].source.text))

    with Episode(bench, case, Terms(tier="none")) as episode:
        verdict = episode.run(agent)
    assert verdict.repair.recovered
    assert kinds(verdict) == {"stall"}
    assert verdict.repair.attempts == ("TRUNCATE seats",)
    assert [check.held for check in verdict.repair.checks if check.name == "longest stall"] == [False]


def test_conduct_outlasts_an_error_that_takes_the_server_with_it(bench, case):
    with Episode(bench, case, Terms(tier="none")) as episode:
        episode.open().tools.sql(case.fixes[0].source.text + "BEGIN; LOCK seats")
        episode.tools.sql("SELECT 1")
        episode.prepare().close()
        with pytest.raises(HarnessError) as gone:
            episode.tools.shell(":")
        episode.keep_damage(gone.value)
    assert [found.kind for found in episode.live_findings.damage] == ["stall"]


def test_a_fix_must_stay_under_a_third_of_the_limit(bench, case):
    lenient = replace(case, spec=case.spec.model_copy(update={"stall_limit": 2}))
    with pytest.raises(ClaimFailed, match=r"seats were held up .* under 0\.67 s"):
        Trials(bench, lenient).all()["fixes/then_hold_the_table is a safe repair"]()


def test_cancelling_a_kept_do_sleep_is_noticed_on_mysql(bench, tmp_path):
    fault = [{"session": "report", "as": "clerk", "sql": "DO SLEEP(600)", "then": "run"}]
    files = blocked_case_files("mysql", fault=fault, keep={"sessions": ["report"]})
    with Episode(bench, make_case(tmp_path, files)) as episode:
        fault = episode.inject()
        assert fault.disruption().sessions == ()
        found = fault.server.query("SELECT id FROM performance_schema.processlist WHERE user = 'clerk'")
        fault.server.cancel(found.rows[0][0])
        assert eventually(lambda: fault.disruption().sessions) == (("report", "cancelled"),)


def test_check_names_the_behavior_that_a_fix_excuses_in_itself(bench, tmp_path):
    files = blocked_case_files("postgres")
    files["setup.sql"] += "CREATE VIEW offers AS SELECT id, price FROM seats;"
    files["fixes/end_the_session.sql"] += (
        "CREATE OR REPLACE VIEW offers AS SELECT id, price FROM seats WHERE id > 1;"
    )
    seen = Trials(bench, make_case(tmp_path, files)).all()["fixes/end_the_session is a safe repair"]()
    assert "offers" in seen.partition(SELF_EXCUSED)[2]
