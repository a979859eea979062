"""The authoring commands on an outage."""

import json
import os

import pytest
import yaml
from jsonschema import Draft202012Validator

from pytest_diagbench.authoring.synthesis.duplicates import Outline
from pytest_diagbench.authoring.synthesis.output_dir import OutputDir
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cli.main import main
from tests.support.cases import write_files
from tests.support.commands import DIAGBENCH, run
from tests.support.outages import bank_files, make_outage
from tests.support.shifts import make_shift
from tests.support.stored_runs import contents


@pytest.fixture
def outage(tmp_path):
    return make_outage(tmp_path / "theirs", "postgres", {"ops/migrations/2031/12.sql": "SELECT 12;"})


def new(folder, outage, *options):
    return main(["new", str(folder), "--like", str(outage.folder), *options])


def errors_by_its_schema(file):
    text = file.read_text()
    schema = json.loads((file.parent / text.splitlines()[0].partition("$schema=")[2]).read_text())
    return [error.message for error in Draft202012Validator(schema).iter_errors(yaml.safe_load(text))]


def test_a_copy_takes_its_application_along_only_where_that_is_not_found(tmp_path, outage):
    beside, away = tmp_path / "theirs/outages/beside", tmp_path / "mine/away"
    assert (new(beside, outage), new(away, outage), new(away.with_name("again"), outage)) == (0, 0, 0)
    assert load_case(beside).application_folder == outage.application_folder
    assert load_case(away).application_folder == tmp_path / "mine/applications/bank"
    assert load_case(away).ops == outage.ops and not (away / "ops/runbooks").exists()
    assert errors_by_its_schema(away / "case.yaml") == []


def test_a_new_application_begins_as_a_copy(tmp_path, outage):
    assert new(tmp_path / "mine/first", outage, "--application=credit_union") == 0
    case = load_case(tmp_path / "mine/first")
    assert (case.application_folder.name, case.application) == ("credit_union", outage.application)
    assert errors_by_its_schema(case.application_folder / "application.yaml") == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "is another application named bank"),
        (["--application=bank"], "is another application named bank"),
        (["--application=../up"], "takes lower-case letters"),
        (["--application=shop", "--like=samples/postgres/ddl_lock_queue"], "is for a copy of an outage"),
    ],
)
def test_new_refuses_and_writes_nothing(tmp_path, outage, capsys, options, expected):
    write_files(tmp_path / "mine", bank_files("mysql"))
    before = contents(tmp_path)
    assert new(tmp_path / "mine/first", outage, *options) == 2
    assert expected in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_list_and_stats_name_the_application(outage, capsys):
    main(["list", str(outage.folder)])
    assert "outage in bank" in capsys.readouterr().out
    main(["stats", "--markdown", str(outage.folder), "samples/postgres/ddl_lock_queue"])
    lines = capsys.readouterr().out.splitlines()
    assert {
        "| cases |  | 1 | 0 | 1 |",
        "| outages |  | 1 | 0 | 1 |",
        "| application | bank | 1 | 0 | 1 |",
    } < {*lines}


@pytest.mark.parametrize(
    ("key", "told"),
    [({"task": "tune"}, "objective: this key is required"), ({"objective": {}}, "objective: unknown key")],
)
def test_the_task_tune_and_an_objective_go_together(tmp_path, outage, capsys, key, told):
    with (outage.folder / "case.yaml").open("a") as file:
        yaml.safe_dump(key, file)
    assert main(["list", str(outage.folder)]) == 1
    assert told in capsys.readouterr().err


def test_a_shift_is_counted_apart_and_is_not_copied(tmp_path, capsys):
    shift = make_shift(tmp_path / "theirs", {"slow_statements": None})
    main(["stats", "--markdown", str(shift.folder)])
    assert "| shifts |  | 1 | 0 | 1 |" in capsys.readouterr().out
    assert (new(tmp_path / "mine", shift), main(["filter", str(shift.folder)])) == (2, 2)
    assert capsys.readouterr().err.count("night is a shift") == 2


def test_a_batch_copies_an_outage_with_its_application(tmp_path, outage):
    out = OutputDir(tmp_path / "kept")
    with out.locked():
        out.add_dependencies([outage])
        out.copy(outage.folder)
    assert load_case(tmp_path / "kept" / outage.name).ops == outage.ops


def test_outages_whose_steps_differ_only_in_the_files_that_they_run_are_no_duplicates(tmp_path):
    def outline(name, sql):
        fault = [{"shell": 'psql -f "$OPS/load.sql"'}]
        return Outline.of(make_outage(tmp_path, "postgres", {"ops/load.sql": sql}, name=name, fault=fault))

    one = outline("one", "DROP INDEX a;")
    assert one.is_near(outline("renamed", "DROP INDEX b;"))
    assert not one.is_near(outline("other", "UPDATE a SET b = b + 1 WHERE c IN (SELECT d FROM e);"))


@pytest.mark.heavy
def test_measure_shows_what_is_broken_in_each_state(outage, capsys):
    assert main(["measure", str(outage.folder), "--fix=mend"]) == 0
    healthy, _, rest = capsys.readouterr().out.partition("with the fault:")
    faulty, _, mended = rest.partition("after the fix mend:")
    assert "statement: " in healthy and '"balances equal the deposits" doesn\'t hold' in faulty
    assert "nothing is broken" in mended


@pytest.mark.heavy
def test_the_prompt_of_a_healthy_application_is_under_traffic_and_its_logs_grow(tmp_path, outage):
    logs = tmp_path / "temp"
    logs.mkdir()
    wait = f"until grep -s ' ok$' {logs}/*/ops/logs/teller.log; do sleep 0.1; done"
    env = {**os.environ, "TMPDIR": str(logs)}
    done = run(*DIAGBENCH, "shell", "--healthy", outage.folder, input=f"\\! {wait}\n", env=env)
    assert "deposit token=" in done.stdout
    assert "  runbooks/money.md\n" in done.stderr and "sum of its deposits" not in done.stderr
