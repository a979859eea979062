"""A case that can't be measured is an error that names the file, and never a score."""

import pytest

from pytest_diagbench.errors import CaseError
from tests.support.cases import blocked_case_files, make_case


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"workload.sql": "SELECT 1;\nSELECT generate_series(1, txid_current() % 50);"},
            r"workload.sql: .* not repeatable: .* at line 2",
        ),
        (
            {"workload.sql": "SELECT * FROM seats WHERE id = $1;"},
            r"(?s)workload.sql:1: .* without a value.*\\bind",
        ),
        ({"workload.sql": "SELECT 1;\n\nSELECT nope;"}, r"workload.sql:3: on the healthy server: .*42703"),
        ({"workload.sql": "-- nothing"}, r"workload.sql: a workload needs at least one statement"),
        (
            {"workload.sql": "SELECT generate_series(0, 100000);"},
            r"workload.sql:1: 100,001 rows are too much",
        ),
        ({"init.sql": "\nSET nope = 1;"}, r"init.sql:2: on the healthy server"),
        ({"fixes/end_the_session.sql": "SELECT 1;\nSELECT nope;"}, r"end_the_session.sql:2: ERROR"),
        ({"fixes/a.sh": "stop-server"}, r"a.sh: the server can't be read after this fix"),
    ],
)
def test_a_faulty_file_is_named(bench, tmp_path, files, message):
    with pytest.raises(CaseError, match=message):
        bench.baseline(make_case(tmp_path, blocked_case_files("postgres") | files))


def test_writes_that_no_text_shows_are_taken_back_unless_the_server_refuses(bench, tmp_path):
    files = blocked_case_files("postgres")
    files["setup.sql"] += (
        "CREATE FUNCTION raise_prices() RETURNS void LANGUAGE plpgsql AS "
        "$$ BEGIN EXECUTE reverse('1 + ecirp = ecirp TES staes ETADPU'); END $$;"
    )
    files["workload.sql"] = "SELECT raise_prices(); SELECT sum(price) FROM seats;"
    assert bench.baseline(make_case(tmp_path, files)).workload.results[1].preview == "1 row: (63)"
    files["setup.sql"] += "ALTER TABLE seats ADD CHECK (price > 10) NOT VALID;"
    with pytest.raises(
        CaseError, match=r"workload.sql: what the workload commits to .*seats can't be taken back"
    ):
        bench.baseline(make_case(tmp_path, files))


def test_a_check_symptom_must_be_in_bounds_on_the_healthy_server(bench, tmp_path):
    symptom = {"kind": "check", "name": "lag", "sql": "SELECT 5", "max": 1}
    with pytest.raises(CaseError, match=r"case.yaml: symptom: lag is 5 on the healthy server"):
        bench.baseline(make_case(tmp_path, blocked_case_files("postgres", symptom=symptom)))
