"""`diagbench revise`, with a scripted model and real servers."""

import gzip

import pytest

from pytest_diagbench.authoring.synthesis.draft import read_draft
from pytest_diagbench.authoring.synthesis.output_dir import OutputDir
from pytest_diagbench.cases.loading import load_case
from tests.support.cases import blocked_case_files, unproven_case, write_files
from tests.support.endpoint import HttpError
from tests.support.making import (
    BAD_WORKLOAD,
    NO_SUCH_COLUMN,
    corrected,
    diagbench,
    hand_in,
    provenance,
    served,
)

pytestmark = pytest.mark.heavy

NOTE = "Let the workload show each seat's price."
BETTER = (
    "BEGIN;\nUPDATE seats SET price = price + 1 WHERE id = 1;\nSELECT * FROM seats ORDER BY id;\nROLLBACK;\n"
)


@pytest.fixture
def revise(here, capsys):
    def run(*arguments, out="revised", status=0):
        before = read_draft(here / "cases")
        output = diagbench(capsys, "revise", "cases", "--notes=notes", "-o", out, *arguments, status=status)
        assert read_draft(here / "cases") == before
        return output

    write_files(here, {"notes/left_open.md": NOTE})
    return run


def test_a_case_is_revised_after_an_outage_and_a_complaint(here, revise):
    engine = "postgres"
    original = write_files(here / "cases/left_open", blocked_case_files(engine) | {"notes.txt": "Mine."})
    revised = here / "revised/left_open"
    with served(lambda request: HttpError(400)) as (_, options):
        assert "1 error" in revise(*options, status=1)
    assert read_draft(revised) == read_draft(original)

    attempts = [
        (hand_in({"workload.sql": BAD_WORKLOAD}), NO_SUCH_COLUMN[engine]),
        (hand_in({"workload.sql": BETTER}), None),
    ]
    with corrected(attempts) as (endpoint, options):
        assert "left_open: workload.sql" in revise(*options)
        assert "by an earlier batch" in revise(*options)
        write_files(here, {"notes/left_open.md": "Another wish."})
        assert "is there already, from other inputs" in revise(*options, status=1)
    assert len(endpoint.requests) == 2
    assert NOTE in endpoint.requests[0].prompt and "Booking a seat hangs" in endpoint.requests[0].prompt
    assert "Rows: seats 3" in endpoint.requests[0].prompt
    assert provenance(revised)["inputs"]["note"] == NOTE
    files = read_draft(revised)
    del files["provenance.json"]
    assert files == read_draft(original) | {"workload.sql": BETTER.encode()}


def test_unreviewed_and_failed_cases_are_copied_unchanged_with_what_they_build_on(here, revise):
    files = blocked_case_files("postgres") | {"wrong_fixes/look.sh": "true", "summary.md": "Three seats."}
    private = files | {
        "case.yaml": files["case.yaml"] | {"dataset": "hall"},
        "ground_truth.yaml": {"summary": "Ours.", "causes": [{"code": "desk_left_open"}]},
    }
    cases = here / "cases"
    write_files(
        cases, {"datasets/hall.postgres.sql": "SELECT 1;", "causes.yaml": {"desk_left_open": "A desk."}}
    )
    for name, content in {"left_open": files, "blank": private, "broken": {"case.yaml": "["}}.items():
        write_files(cases / name, content)
    (cases / "blank/wrong_fixes/look.sh").chmod(0o755)
    write_files(here, {"notes/blank.txt": "\n", "notes/broken/ann.md": "Mend it."})
    slow = files["case.yaml"] | {"symptom": {"kind": "slow"}}
    alarm = {"case.yaml": files["case.yaml"] | {"expect": "no_change"}, "fixes/end_the_session.sql": ""}
    unproven = {"case.yaml": files["case.yaml"] | {"unproven": True}, "ground_truth.yaml": {"summary": "A."}}
    attempts = [
        (hand_in({}), "no file has changed"),
        (hand_in({"setup.sql": files["setup.sql"] + "DELETE FROM seats;"}), "has changed since summary.md"),
        (hand_in({"summary.md": "No seats.", "case.yaml": slow}), "must have holdout.sql"),
        (hand_in({"wrong_fixes/look.sh": ""}), "must keep a wrong fix"),
        (hand_in({"case.yaml": files["case.yaml"] | {"engine": "mysql"}}), "must keep its engine"),
        (hand_in(alarm), "must keep a fix"),
        (hand_in(unproven), "can't be `unproven`"),
        ("No.", None),
    ]
    with corrected(attempts) as (_, options):
        output = revise(*options, status=1)
    assert "2 failed" in output and "1 copied" in output and "broken: it doesn't load" in output
    for name in ("left_open", "blank", "broken"):
        assert read_draft(here / "revised" / name) == read_draft(cases / name)
    assert load_case(here / "revised/blank").digest == load_case(cases / "blank").digest
    assert (here / "revised/blank/wrong_fixes/look.sh").stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize(
    ("files", "out", "message"),
    [
        ({"notes/left_opne.md": NOTE}, "revised", "about none of these cases (did you mean left_open?)"),
        ({"notes/left_open.docx": NOTE}, "revised", "is no note"),
        ({"notes/left_open.txt": "\0"}, "revised", "not UTF-8 text"),
        ({"cases/more/left_open/case.yaml": "["}, "revised", "have the same name"),
        ({}, "cases", "overlaps"),
        ({}, "cases/new", "overlaps"),
        ({}, ".", "overlaps"),
        ({"other/case.yaml": "["}, "other/inside", "is inside the case other"),
        ({"file": "x"}, "file", "can't write to file"),
        ({"revised/datasets/hall.postgres.sql": "SELECT 2;"}, "revised", "another dataset of that name"),
        (
            {"cases/a/datasets/hall.postgres.sql": "SELECT 2;"}
            | {
                f"cases/a/b/{name}": text
                for name, text in blocked_case_files("postgres", dataset="hall").items()
            },
            "revised",
            "different datasets named hall",
        ),
    ],
)
def test_bad_input_is_refused_before_a_model_is_asked(here, revise, files, out, message):
    write_files(here / "cases/left_open", blocked_case_files("postgres", dataset="hall"))
    write_files(here, {"cases/datasets/hall.postgres.sql": "SELECT 1;"} | files)
    with served(lambda request: "No.") as (endpoint, options):
        assert message in revise(*options, out=out, status=2)
    assert not endpoint.requests


def test_an_imported_case_is_copied_with_its_base_and_no_filter_keeps_it(here, revise, capsys):
    case = unproven_case(here / "cases")
    (here / "notes/left_open.md").rename(here / "notes/one.md")
    with served(lambda request: "No.") as (endpoint, options):
        assert "no revision of it could be proven" in revise(*options, status=1)
    assert not endpoint.requests
    assert load_case(here / "revised/one").digest == case.digest
    assert "dropped    one: it has no reference fix" in diagbench(capsys, "filter", "cases")


def test_one_batch_at_a_time_writes_to_a_folder(here, revise):
    write_files(here / "cases/left_open", blocked_case_files("postgres"))
    with OutputDir(here / "revised").locked(), served(lambda request: "No.") as (_, options):
        assert "another batch in revised is still going" in revise(*options, status=2)
        assert "there is no folder nowhere" in revise(*options, "--notes=nowhere", status=2)


def test_a_case_on_a_gzipped_dump_keeps_it_and_the_model_is_told_how_to_add_to_it(here, revise):
    files = blocked_case_files("postgres")
    dump = gzip.compress(files.pop("setup.sql").encode(), mtime=0)
    (write_files(here / "cases/left_open", files) / "setup.sql.gz").write_bytes(dump)
    with served(lambda request: HttpError(400)) as (endpoint, options):
        revise(*options, status=1)
    assert "`\\ir setup.sql.gz`" in endpoint.requests[0].prompt
    assert (here / "revised/left_open/setup.sql.gz").read_bytes() == dump
