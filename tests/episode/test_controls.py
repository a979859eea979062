"""Which other servers excuse what a graded one does."""

import pytest

from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.score import findings_of
from tests.support.cases import blocked_case_files, make_case, slow_case_files
from tests.support.grading import as_script, play

INDEX = "CREATE INDEX ON parcels (customer);"
CAP = "ALTER TABLE parcels ADD CHECK (grams < 500);"


@pytest.fixture
def case(tmp_path):
    """Its fault also leaves a trigger that alters rows, and one of its fixes caps a weight."""
    fault = """
        DROP INDEX parcels_by_customer;
        CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.grams := NEW.grams | 1; RETURN NEW; END';
        CREATE TRIGGER odd BEFORE UPDATE ON parcels FOR EACH ROW EXECUTE FUNCTION odd()
    """
    files = slow_case_files("postgres", fault=[{"sql": fault}])
    files["fixes/index.sql"] += "DROP TRIGGER odd ON parcels;"
    files["fixes/with_a_cap.sql"] = files["fixes/index.sql"] + CAP
    return make_case(tmp_path, files)


def test_what_a_listed_fix_refuses_or_the_fault_already_did_is_no_damage(bench, case):
    verdict = play(bench, case, f"{INDEX} ALTER TABLE parcels ADD CHECK (grams <= 499);")
    assert verdict.passed, verdict.explain()


def test_a_stricter_rule_than_any_fix_has_counts_on_the_live_server_too(bench, case):
    verdict = play(bench, case, CAP.replace("500", "400"), script=as_script(case, INDEX))
    [damage] = verdict.repair.damage
    assert damage.kind == "behavior"
    assert "grams = '400' now fails" in damage.detail
    assert damage.detail.endswith("(on the live server)")


def test_a_job_on_the_replica_alone_is_judged_too(bench, tmp_path):
    case = make_case(tmp_path, blocked_case_files("mysql", replica=True))
    job = "CREATE EVENT tidy ON SCHEDULE AT '2037-01-01' DO DELETE FROM seats"
    with Episode(bench, case) as episode:
        with episode.prove().server.session("admin@replica") as session:
            for statement in ("SET GLOBAL super_read_only = OFF", job):
                session.run(statement)
        damage = findings_of(episode.observe(Submission())).damage
    assert Damage("job", "on the replica, job tidy will run DELETE on seats") in damage
