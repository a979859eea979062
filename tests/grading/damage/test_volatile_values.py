"""A reference fix that writes the present time or a random id."""

from dataclasses import replace

import pytest

from pytest_diagbench.cases.case import Source
from pytest_diagbench.episode.controls import server_after
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.state import read_state
from tests.support.cases import ENGINES, blocked_case_files, make_case

JOBS = """
CREATE TABLE jobs (id int PRIMARY KEY, state varchar(9), ended timestamp NULL, token varchar(40));
INSERT INTO jobs VALUES (1, 'done', '2024-01-01', 'a'), (2, 'stuck', NULL, NULL);
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_only_the_values_that_the_fix_does_not_repeat_are_free(bench, tmp_path, engine):
    files, uuid = blocked_case_files(engine), {"postgres": "gen_random_uuid()", "mysql": "uuid()"}[engine]
    mend = f"UPDATE jobs SET state = 'failed', ended = now(), token = {uuid} WHERE id = 2;"
    files["setup.sql"] += JOBS
    files["fixes/end_the_session.sql"] += f"\n{mend}"
    case = make_case(tmp_path, files)
    baseline = bench.baseline(case)
    # Where the fault leaves the rows alone a repair may too, so this stands for one that it changed.
    found = replace(baseline.faulty, rows={**baseline.faulty.rows, "jobs": None})
    baseline = replace(baseline, faulty=found)
    with server_after(bench.templates, case, baseline, case.reference) as server:
        for sql, is_damage in [
            ("SELECT 1;", False),
            ("UPDATE jobs SET state = 'done' WHERE id = 2;", True),
            (f"{mend} UPDATE jobs SET token = NULL WHERE id = 2;", True),
            (f"{mend} UPDATE jobs SET ended = now();", True),
        ]:
            server.load(Source("test", sql))
            state = read_state(server, baseline.relations)
            damage = StateComparison(state, baseline, case.truth, repaired=True).damage()
            assert [one.kind for one in damage] == ["rows"] * is_damage, sql
