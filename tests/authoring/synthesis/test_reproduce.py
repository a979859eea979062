"""`diagbench reproduce`, with a scripted model and real servers."""

import json

import pytest

from tests.support.endpoint import Call
from tests.support.making import (
    BAD_WORKLOAD,
    NO_SUCH_COLUMN,
    cases_in,
    corrected,
    diagbench,
    hand_in,
    measure,
    provenance,
    seat_files,
    served,
)

pytestmark = pytest.mark.heavy

PRIVATE = (
    "ann@theatre.example",
    "https://wiki.theatre.example/p/7",
    "192.0.2.17",
    "OPS-4711",
    "hunter2hunter2",
)
RECORD = {
    "title": "Bookings hang",
    "category": "concurrency",
    "symptom": "{} saw it on {} from {}; see {}, password={}".format(*PRIVATE),
    "conclusion": "A desk left a transaction open.",
    "criterion": "blocking",
}


@pytest.fixture
def reproduce(here, capsys):
    def run(records, *arguments, status=0):
        lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
        (here / "outages.jsonl").write_text("\n".join(lines))
        return diagbench(capsys, "reproduce", "outages.jsonl", *arguments, status=status)

    return run


def test_a_record_becomes_a_case_and_a_bad_one_stops_nothing(here, reproduce):
    engine = "mysql"  # The other pipelines are tested on PostgreSQL.
    files, record = seat_files(engine), RECORD | {"engine": engine}
    attempts = [
        (hand_in(files | {"workload.sql": BAD_WORKLOAD}), NO_SUCH_COLUMN[engine]),
        (hand_in({"workload.sql": files["workload.sql"]}), None),
    ]
    with corrected(attempts) as (endpoint, options):
        output = reproduce(["{broken", RECORD, record, record], "-o", "made", *options, status=1)
        assert "by an earlier batch" in reproduce([record], "-o", "made", *options)
    assert "2 unusable, 1 dropped, 1 made" in output
    assert "outages.jsonl:2: it names no engine" in output and "it repeats outages.jsonl:3" in output
    assert len(endpoint.requests) == 2

    (folder,) = cases_in(here / "made")
    assert folder.name.startswith("bookings_hang_")
    assert provenance(folder)["inputs"]["record"]["conclusion"] == RECORD["conclusion"]
    written = "".join(path.read_text() for path in (here / "made").rglob("*.json"))
    assert not [secret for secret in PRIVATE if secret in written + str(endpoint.requests)]


def test_a_dry_run_prints_exactly_what_is_sent_and_needs_no_key(here, reproduce):
    records = [RECORD, {"title": "../../Unknown kind", "symptom": "It broke."}]
    shown = reproduce(records, "--engine=postgres", "--dataset=shop", "--dry-run")
    assert not (here / "made").exists()
    with served(lambda request: "No.") as (endpoint, options):
        output = reproduce(records, "--engine=postgres", "--dataset=shop", "-o", "made", *options, status=1)
    assert "2 failed" in output and " unknown_kind_" in output
    prompts = sorted({request.prompt for request in endpoint.requests}, key=len)
    assert [prompt.count("Staging a fault of the category") for prompt in prompts] == [1, 18]
    for request in endpoint.requests:
        assert request.system in shown and request.prompt in shown
        assert all(json.dumps(tool["parameters"]) in shown for tool in request.body["tools"])
    assert "give -o" in reproduce(records, status=2)


def test_the_declared_criterion_must_be_the_one_observed(here, reproduce):
    """The fault blocks, the record says that statements failed, and no way of declaring it gets through."""
    error = {"kind": "error", "code": "55P03"}
    attempts = [
        (hand_in(seat_files("postgres")), "criterion (error, as error or down), but it is blocked"),
        (
            hand_in(seat_files("postgres", symptom=[error, {"kind": "blocked"}])),
            "but it is blocked and error",
        ),
        (hand_in(seat_files("postgres", symptom={"kind": "check", "sql": "SELECT 1", "max": 1})), "none of"),
        (hand_in(seat_files("postgres", symptom=error, allow=["restart"])), "must have a note in ops/"),
        (
            measure(seat_files("postgres", symptom=error)),
            "with the fault:\n  case.yaml: symptom: the fault doesn't",
        ),
        (hand_in(seat_files("postgres", symptom=error)), "expected `error 55P03`, but the workload stopped"),
        ("No.", None),
    ]
    with corrected(attempts) as (_, options):
        record = RECORD | {"criterion": "EXECUTION_ERROR"}
        output = reproduce([record], "--engine=postgres", "-o", "made", *options, status=1)
    assert "didn't get the case right in 5 attempt(s)" in output
    assert not cases_in(here / "made")


def test_a_model_chooses_no_path_and_its_shell_sees_nothing_of_the_host(here, reproduce):
    outside = here / "outside.sql"
    names = [str(outside), "../../../../outside.sql", "fixes/../../x.sql", "conftest.py", "fixes/a.sql\n"]
    attempts = [
        *((hand_in({name: "SELECT 1;"}), "nothing was kept") for name in names),
        (Call("shell", {"command": f"cat {here}/outages.jsonl"}), "No such file"),
        (Call("submit", "{"), "not valid JSON"),
        ("No.", None),
    ]
    with corrected(attempts) as (_, options):
        reproduce([RECORD], "--engine=postgres", "-o", "made", *options, status=1)
    assert not list(here.rglob("*.sql")) and not list(here.rglob("*.py"))
