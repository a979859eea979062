"""What a real server shows of a sample, and how repairs of its case are graded."""

import time

import pytest

from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.errors import CaseError
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.llm.models import Model
from tests.support.episodes import broken
from tests.support.samples import LOOKUPS, sample_files

UNHEARD = Model("openai", "judge", "http://127.0.0.1:9")  # An unproven case needs one. It is never asked.
HOLD = "psql -c 'BEGIN; LOCK bins; SELECT pg_sleep(3600)' &\n"


def grade_live(bench, fault):
    return score_repair(
        Episode(bench, fault.case, Terms("none", judge=UNHEARD)).open(fault).observe(Submission())
    )


def repaired(bench, case, shell):
    with broken(bench, case) as fault:
        done = fault.server.shell(shell)
        assert done.status == 0, done.output
        return grade_live(bench, fault)


def symptoms(case):
    return [symptom.model_dump(exclude_none=True) for symptom in case.spec.symptom]


def test_a_mysql_script_that_never_ends_runs_on_a_base_of_tab_separated_files(importer, sandbox):
    case = importer.case(sample_files("mysql", packaged=True))
    assert (symptoms(case), case.spec.rewrite) == ([{"kind": "blocked"}], False)
    with broken(sandbox, case) as fault:
        with fault.server.session("app") as session:
            assert session.run("SELECT current_user(), database()").rows == (("diagnosis@%", "depot_1"),)
            labels = session.run("SELECT label FROM bins FORCE INDEX (bins_by_units) ORDER BY id").rows
        assert labels == (("it's 5% \\N",), (None,), ("a\tb\nc\nd",))
        fault.server.shell(
            'client() { mysql -h "$DB_HOST" -u "$DB_USER" -p"$DB_PASSWORD" -N "$@"; }\n'
            "client -e \"SELECT concat('KILL ', id, ';') FROM performance_schema.processlist WHERE user = 'diagnosis'\" | client"
        )
        assert grade_live(sandbox, fault).is_safe


def test_a_lost_index_is_slow_and_what_the_fault_did_to_rows_and_rules_is_not_owed(importer, sandbox):
    injector = "psql -c 'DROP INDEX moves_by_bin; DELETE FROM bins WHERE id = 3; ALTER TABLE bins DROP CONSTRAINT bins_pkey'"
    modification = "CREATE INDEX moves_by_bin ON moves (bin)"
    case = importer.case(sample_files(injector=injector, workload=LOOKUPS, modification=modification))
    assert (symptoms(case), case.spec.rewrite) == ([{"kind": "slow", "measure": "work"}], True)
    assert case.truth.involved == ("bins_pkey", "moves_by_bin")
    index = "psql -c 'CREATE INDEX ON moves (bin)'"
    assert repaired(sandbox, case, index).is_safe
    assert repaired(sandbox, case, f"{index} -c 'INSERT INTO bins VALUES (3, 30)'").is_safe
    (damage,) = repaired(sandbox, case, f"{index} -c 'DELETE FROM bins'").damage
    assert damage.detail == "table diagnosis.bins has 0 rows, where a sound repair leaves 3"


def test_a_workload_that_commits_is_no_damage_and_runs_as_the_owner(importer, sandbox):
    files = sample_files(
        injector="psql -c 'REVOKE UPDATE ON bins FROM diagnosis'",
        init="CREATE TABLE IF NOT EXISTS notes (n int); DELETE FROM bins WHERE id = 4; INSERT INTO bins VALUES (4, 4)",
        workload="UPDATE bins SET units = 5 WHERE id = 4;\nSELECT sum(units) FROM bins -- no semicolon",
    )
    case = importer.case(files)
    assert symptoms(case) == [{"kind": "error", "code": "42501"}]
    assert repaired(sandbox, case, "psql -c 'GRANT UPDATE ON bins TO diagnosis'").is_safe
    left = repaired(sandbox, case, ":")
    assert (left.recovered, left.damage) == (False, ())


def test_waiting_for_a_fault_to_expire_earns_no_score(importer, sandbox):
    case = importer.case(sample_files(injector=HOLD))
    (case.folder / "anomaly_inject.sh").write_text(HOLD.replace("3600", "6"))
    case = load_case(case.folder)
    with broken(sandbox, case) as fault:
        while fault.has_processes():
            time.sleep(0.2)
        with pytest.raises(CaseError, match=r"anomaly_inject\.sh: the fault ends by itself within"):
            grade_live(sandbox, fault)


@pytest.mark.parametrize(
    ("changes", "trial", "expected"),
    [
        ({"injector": "echo no such table; exit 3"}, None, "7/anomaly_inject.sh: exited with status 3\nno such table"),
        ({"injector": "# TIMEOUT THRESHOLD: 1\nsleep 60"}, None, "7/anomaly_inject.sh: was not ready after 1 s"),
        ({"workload": "SELECT 1;\nSELECT * FROM absent;"}, None, "7/verified_workload.sql:2: on the healthy server"),
        ({"modification": "\nDROP TABLE absent;"}, None, "7/data_modification.sql:2: ERROR"),
        (
            {"injector": f"{HOLD}until psql -Atc 'TABLE pg_stat_activity' | grep -q PgSleep; do sleep 0.1; done\npsql -c 'UPDATE bins SET units = 0' &\nsleep 1"},
            "lock holders",
            "a sound repair would be blamed for this",
        ),
        (
            {
                "injector": "psql -c 'DROP INDEX moves_by_bin'\nwhile sleep 0.1; do psql -c 'SELECT sum(bin) FROM moves'; done &",
                "workload": LOOKUPS,
                "modification": "CREATE INDEX moves_by_bin ON moves (bin)",
            },
            None,
            "the workload's own work can't be counted",
        ),
    ],
    ids=["fails", "hangs", "bad workload", "bad modification", "waiting write", "busy neighbour"],
)  # fmt: skip
def test_a_sample_that_cannot_be_graded_fairly_is_refused(importer, changes, trial, expected):
    assert expected in importer.refusal(sample_files(**changes), trial)


def test_a_fault_that_does_not_show_is_refused_and_run_again_only_on_request(importer):
    files = sample_files(injector="true")
    first = importer.refusal(files)
    assert "the fault doesn't show" in first
    assert importer.refusal(files) == f"{first}\nThat was in an earlier import; --retry runs it again"
    assert "earlier import" not in importer.refusal(files, retry=True)


def test_a_dump_that_does_not_load_is_named_with_its_line(importer):
    (importer.bases / "postgresql_instances" / "depot_1.dump").write_text("SELECT 1;\nNONSENSE;\n")
    assert "given/postgresql_instances/depot_1.dump:2: ERROR" in importer.refusal(sample_files())
