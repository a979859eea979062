"""What a kept check does to a counter is nobody's change."""

from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.grading.score import findings_of
from tests.support.cases import blocked_case_files, make_case


def test_a_check_that_fails_under_the_fault_leaves_no_footprint(bench, tmp_path):
    check = {"name": "a late key", "sql": "INSERT INTO tokens VALUES (9000000); SELECT 1", "rows": [[2]]}
    files = blocked_case_files("mysql", keep={"checks": [check]})
    files["setup.sql"] += "CREATE TABLE tokens (id int AUTO_INCREMENT PRIMARY KEY);"
    with Episode(bench, make_case(tmp_path, files)) as episode:
        episode.prove()
        assert findings_of(episode.observe(Submission())).footprint == ()
