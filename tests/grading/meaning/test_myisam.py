"""Tables that ROLLBACK doesn't restore."""

from pytest_diagbench.grading.meaning.changes import DataChange
from pytest_diagbench.grading.meaning.data import OtherData
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.workload.script import Workload
from tests.support.cases import blocked_case_files, make_case


def test_a_change_that_the_control_refuses_leaves_no_part_of_it_there(bench, tmp_path):
    case = make_case(tmp_path, blocked_case_files("mysql"))
    with bench.server(case) as server:
        server.query("CREATE TABLE blurbs (id int PRIMARY KEY, words text, FULLTEXT (words)) ENGINE = MyISAM")
        side = Side(server, Workload.of(case))
        data = OtherData(side, side, "SELECT * FROM blurbs", "SELECT id, words FROM blurbs")
        applied = data.comparison.change([DataChange(("INSERT INTO blurbs VALUES (1, 'a'), (1, 'b')",))])
        assert applied.impossible
        assert server.query("SELECT * FROM blurbs").rows == ()
