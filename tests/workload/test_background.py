import pytest

from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.capture import capture
from tests.support.cases import ENGINES, make_case, slow_case_files
from tests.support.episodes import broken, episode_on
from tests.support.waiting import eventually

SCANS = [{"name": "reports", "sql": "SELECT sum(grams) FROM parcels", "copies": 2, "pause": 0.01}]
SESSIONS = {
    "postgres": "SELECT pid FROM pg_stat_activity WHERE usename = 'traffic'",
    "mysql": "SELECT id FROM performance_schema.processlist WHERE user = 'traffic'",
}
KILL = {"postgres": "SELECT pg_terminate_backend({})", "mysql": "KILL {}"}


@pytest.mark.parametrize("engine", ENGINES)
def test_traffic_shows_comes_back_when_killed_and_is_neither_work_nor_damage(bench, tmp_path, engine):
    case = make_case(tmp_path, slow_case_files(engine, traffic=SCANS))
    with broken(bench, case) as fault:

        def both(excepting=frozenset()):
            found = {row[0] for row in fault.server.query(SESSIONS[engine]).rows} - excepting
            return len(found) == 2 and found

        first = eventually(both)
        assert "traffic,reports" in capture(fault, "partial")[fault.server.engine.telemetry.activity_file]
        episode = episode_on(bench, fault, Terms("none"))
        episode.tools.sql(";".join(KILL[engine].format(session) for session in first))
        eventually(lambda: both(first))
        episode.tools.sql(case.reference.source.text)
        with fault.traffic.at_full_pace():
            repair = episode.grade().repair
        assert repair.is_safe
        assert repair.ratio < 1.2
        assert fault.server.query(SESSIONS[engine]).rows == ()
