"""`new`, `schema` and `stats`."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from pytest_diagbench.cases.discovery import CORPUS, find_case, packaged
from pytest_diagbench.cases.json_schema import SHAPES
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files, slow_case_files, write_files
from tests.support.stored_runs import contents


def test_a_new_case_is_its_original_under_another_name_with_a_schema_for_the_editor(tmp_path):
    folder = tmp_path / "my cases" / "orders_freeze"
    assert main(["new", str(folder), "--like", "ddl_lock_queue"]) == 0
    case, original = load_case(folder), load_case(find_case("ddl_lock_queue"))
    assert (case.digest, case.spec.smoke, original.spec.smoke) == (original.digest, False, True)
    assert [fix.name for fix in case.wrong_fixes] == [fix.name for fix in original.wrong_fixes]
    named = (folder / "case.yaml").read_text().splitlines()[0].partition("$schema=")[2]
    assert json.loads((folder / named).read_text())["title"] == "case.yaml"


def test_a_copy_that_would_lose_its_private_causes_is_refused(tmp_path, capsys):
    truth = {"summary": "Ours alone.", "causes": [{"code": "our_bug"}]}
    write_files(tmp_path / "old", {"causes.yaml": {"our_bug": "A bug of ours."}})
    old = write_files(tmp_path / "old" / "one", slow_case_files("mysql") | {"ground_truth.yaml": truth})
    assert main(["new", str(tmp_path / "two"), "--like", str(old)]) == 2
    assert "names the private causes our_bug" in capsys.readouterr().err
    assert main(["new", str(tmp_path / "old" / "two"), "--like", str(old)]) == 0


@pytest.mark.parametrize(
    ("folder", "like", "expected"),
    [
        ("old", "ddl_lock_queue", "is not an empty folder"),
        ("old/inner", "ddl_lock_queue", "is inside the case old"),
        ("notes/inner", "ddl_lock_queue", "can't write to"),
        ("fresh", "no_such_case", "neither a folder nor a case"),
    ],
)
def test_new_refuses_and_writes_nothing(tmp_path, capsys, folder, like, expected):
    write_files(tmp_path / "old", slow_case_files("mysql"))
    before = contents(write_files(tmp_path, {"notes": "a file"}))
    assert main(["new", str(tmp_path / folder), "--like", like]) == 2
    assert expected in capsys.readouterr().err
    assert contents(tmp_path) == before


def validator(capsys, file, *options):
    main(["schema", file, *options])
    schema = json.loads(capsys.readouterr().out)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize(
    ("file", "case_format", "parts"),
    [
        ("case.yaml", 1, ["samples", "incidents"]),
        ("case.yaml", 2, ["oncall/outages"]),
        *((file, 1, CORPUS) for file in SHAPES if file != "case.yaml"),
    ],
)
def test_the_schema_accepts_the_corpus_as_an_editor_reads_it(capsys, file, case_format, parts):
    check = validator(capsys, file, f"--format={case_format}")
    paths = [path for part in parts for path in packaged(part).rglob(file)]
    assert paths
    for path in paths:
        assert [error.message for error in check.iter_errors(yaml.safe_load(path.read_text()))] == [], path


@pytest.mark.parametrize(
    "mistake", [{"tiket": "x"}, {"engine": "oracle"}, {"symptom": {"kind": "late"}}, {"format": 2}]
)
def test_the_schema_marks_mistakes(capsys, mistake):
    assert not validator(capsys, "case.yaml").is_valid(slow_case_files("mysql")["case.yaml"] | mistake)


def test_stats_counts_by_engine(tmp_path, capsys):
    write_files(tmp_path / "a", slow_case_files("mysql", difficulty="hard"))
    write_files(tmp_path / "b", slow_case_files("postgres"))
    write_files(tmp_path / "c", blocked_case_files("postgres"))
    main(["stats", str(tmp_path)])
    lines = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert lines >= {"postgres mysql all", "cases 2 1 3", "difficulty hard 0 1 1", "has a wrong fix 1 1 2"}
