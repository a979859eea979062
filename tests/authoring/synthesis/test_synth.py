"""`diagbench synth`, with a scripted model and real servers."""

import re

import pytest

from pytest_diagbench.cases.loading import load_case
from tests.support.endpoint import Call, HttpError
from tests.support.making import (
    BAD_WORKLOAD,
    NO_SUCH_COLUMN,
    REQUEST,
    assert_oracle_passes,
    cases_in,
    corrected,
    diagbench,
    hand_in,
    measure,
    provenance,
    seat_files,
    served,
    stage_of,
    write_prices,
)

pytestmark = pytest.mark.heavy

SCHEMA = "CREATE TABLE seats (id int PRIMARY KEY, price int NOT NULL);\n"
ROWS = "INSERT INTO seats VALUES (1, 10), (2, 20), (3, 30);\n"
WORKLOAD = {"request.md": REQUEST, "workload.sql": seat_files("postgres")["workload.sql"]}
DATA = {"setup.sql": ROWS, "summary.md": "Three seats."}


def fault_files(engine, /, **spec):
    files = seat_files(engine, **spec)
    files["case.yaml"] = {
        k: v for k, v in files["case.yaml"].items() if k in spec or k not in ("ticket", "category")
    }
    return {name: text for name, text in files.items() if name not in ("setup.sql", "workload.sql")}


def flawless(request):
    return hand_in({"workload": WORKLOAD, "data": DATA, "fault": fault_files("postgres")}[stage_of(request)])


@pytest.fixture
def synth(here, capsys):
    (here / "Our theatre.sql").write_text(SCHEMA)

    def run(*arguments, engine="postgres", anomaly="concurrency", status=0):
        ground = ["--schema=Our theatre.sql"] * all("--dataset" not in one for one in arguments)
        return diagbench(
            capsys, "synth", anomaly, "-o", "made", f"--engine={engine}", *ground, *arguments, status=status
        )

    return run


def stages(here):
    return sorted(path for path in here.glob("made/.work/*/[12]-*") if path.is_dir() and not path.suffix)


def test_each_stage_is_corrected_on_the_database_s_complaint_and_the_oracle_passes(here, synth):
    engine, model = "postgres", "anthropic/writer"
    right = fault_files(engine)
    typo = {"fixes/end_the_session.sql": "UPDATE seats SET price = prize WHERE id = 2;"}
    more_data = {"setup.sql": f"{ROWS}INSERT INTO seats VALUES (4, 40);\n"}
    attempts = {
        "workload": [
            (Call("sql", {"sql": "SELECT count(*) AS n FROM seats"}), "n\n0\n"),
            (measure({"workload.sql": BAD_WORKLOAD}), NO_SUCH_COLUMN[engine]),
            (hand_in(WORKLOAD | {"workload.sql": BAD_WORKLOAD}), NO_SUCH_COLUMN[engine]),
            (hand_in({"workload.sql": WORKLOAD["workload.sql"]}), None),
        ],
        "data": [
            (hand_in(DATA | {"setup.sql": ROWS + ROWS}), "uplicate"),
            (measure({"setup.sql": ROWS}), "(slow from "),
            (hand_in({}), "setup.sql has changed since summary.md was written"),
            (hand_in({"summary.md": DATA["summary.md"]}), None),
        ],
        "fault": [
            (Call("sql", {"sql": "SELECT count(*) AS n FROM seats"}), "n\n3\n"),
            (hand_in(right | typo), "  fixes/end_the_session.sql:1: "),
            (
                measure({name: right[name] for name in typo}, fix="end_the_session"),
                "the workload has recovered",
            ),
            (hand_in(more_data), "setup.sql has changed since summary.md was written"),
            (hand_in({"summary.md": "Four seats."}), None),
        ],
    }
    with corrected(attempts, model) as (endpoint, options):
        assert "1 made" in (said := synth(*options, engine=engine))
        assert "by an earlier batch" in synth(*options, engine=engine)
    assert len(endpoint.requests) == 13
    assert re.search(rf"attempt 1 is refused:\n  workload.sql:1: .*{NO_SUCH_COLUMN[engine]}", said)
    assert "Rows: seats 0" in endpoint.requests[0].prompt
    assert "seats.price: 10 to 30" in endpoint.requests[-1].prompt
    assert "table seats (id int" in endpoint.requests[0].prompt
    assert str(here) not in str(endpoint.requests[-1].body)

    (folder,) = cases_in(here / "made")
    case, record = load_case(folder), provenance(folder)
    assert (case.spec.ticket, case.spec.category, case.dataset.text) == (REQUEST, "concurrency", SCHEMA)
    assert [(one["stage"], one["model"], one["attempts"]) for one in record["written_by"]] == [
        ("workload", model, 2),
        ("data", model, 3),
        ("fault", model, 3),
    ]
    assert (folder / "summary.md").read_text() == "Four seats."
    assert (record["inputs"]["definition"], record["inputs"]["engine"]) == ("concurrency", engine)
    assert_oracle_passes(here, "made")


def test_a_model_that_never_gets_it_right_makes_no_case_and_is_asked_again_only_on_retry(here, synth, capsys):
    def script(request):
        if stage_of(request) != "fault":
            return flawless(request)
        return hand_in(fault_files("postgres", fault=[{"sql": "SELECT prize FROM seats"}]))

    with served(script) as (endpoint, options):
        output = synth(*options, "--max-steps=1", status=1)
        assert "didn't get the fault right in 3 attempt(s) (out of steps)" in output
        assert NO_SUCH_COLUMN["postgres"] in output
        assert NO_SUCH_COLUMN["postgres"] in synth(*options, status=1)
        assert len(endpoint.requests) == 5
    assert not cases_in(here / "made")
    assert "made holds no case" in diagbench(capsys, "list", "made", status=2)
    with served(lambda request: "I would rather not.") as (endpoint, options):
        assert "handed in no fault (gave no tool call)" in synth(*options, "--retry", status=1)


def test_stages_run_apart_and_an_edited_one_is_checked_again_and_outdates_the_next(here, synth):
    with served(flawless) as (endpoint, options):
        assert "1 staged" in synth(*options, "--until=workload")
        synth(*options, "--until=data")
        synth(*options, "--until=data")
        assert list(map(stage_of, endpoint.requests)) == ["workload", "data"]
        first, second = stages(here)
        assert (second / "summary.md").read_text() == DATA["summary.md"]

        (first / "workload.sql").write_text(BAD_WORKLOAD)
        assert NO_SUCH_COLUMN["postgres"] in synth(*options, "--until=data", status=1)
        (first / "workload.sql").write_text("SELECT price FROM seats ORDER BY id;\r\n", encoding="utf-16")
        synth(*options, "--until=data")
    assert "SELECT price FROM seats ORDER BY id" in endpoint.requests[2].prompt
    assert len(list(second.parent.glob("2-data.outdated-*/setup.sql"))) == 1

    (second / "setup.sql").write_text("INSERT INTO seats VALUES (1, 10);")
    attempts = [(hand_in(fault_files("postgres")), "has changed since summary.md"), ("No.", None)]
    with corrected({"fault": attempts}) as (_, options):
        synth(*options, status=1)


def test_a_stage_needs_its_files_and_a_workload_that_returns_rows_and_leaves_them(synth):
    empty = {"workload.sql": "SELECT price FROM seats WHERE id = 9;"}
    attempts = {
        "workload": [
            (hand_in(empty), "this stage needs request.md"),
            (hand_in({"request.md": "\0"}), "request.md:1: this is not UTF-8 text"),
            (hand_in({"request.md": REQUEST}), None),
        ],
        "data": [
            (hand_in(DATA), "returns no row"),
            (hand_in({"workload.sql": "SELECT * FROM seats WHERE id = $1;"}), "a parameter without a value"),
            (hand_in({"workload.sql": WORKLOAD["workload.sql"]}), None),
        ],
    }
    with corrected(attempts) as (_, options):
        synth(*options, "--until=data")


def test_the_scripted_model_fails_a_test_whose_bad_attempt_is_accepted(synth):
    attempts = {"workload": [(hand_in(WORKLOAD), "a refusal that never comes"), (hand_in(WORKLOAD), None)]}
    with pytest.raises(AssertionError, match="only 1 of 2 attempts"), corrected(attempts) as (_, options):
        synth(*options, "--until=workload")


def test_a_case_that_is_not_what_was_asked_for_is_refused(synth):
    right = fault_files("postgres")
    alarm = fault_files("postgres", expect="no_change") | {"fixes/end_the_session.sql": ""}
    attempts = [
        (hand_in(right), "has 2 parts"),
        (hand_in(fault_files("postgres", category="cpu")), "category must be concurrency or"),
        (hand_in(fault_files("postgres", dataset="shop")), "must keep `dataset: our_theatre_"),
        (hand_in(fault_files("postgres", engine="mysql", dataset="shop")), "must keep `engine: postgres`"),
        (hand_in(right | {"wrong_fixes/look.sql": ""}), "must have a wrong fix"),
        (hand_in(fault_files("postgres", symptom={"kind": "slow"})), "must have holdout.sql"),
        (hand_in(alarm), "with a fault, a symptom and a fix"),
        (hand_in({"case.yaml": "ticket: [\n"}), "case.yaml:2: this is not valid YAML"),
        ("No.", None),
    ]
    sound = {"workload": [(hand_in(WORKLOAD), None)], "data": [(hand_in(DATA), None)]}
    with corrected(sound | {"fault": attempts}) as (_, options):
        assert "in 8 attempt(s)" in synth(*options, anomaly="concurrency+schema_design", status=1)


def test_the_cost_limit_halts_a_batch_and_counts_what_was_spent_before_a_resume(here, synth):
    limited = [write_prices(here / "prices.yaml"), "--until=data", "--count=2", "-j1"]
    with served(flawless) as (endpoint, options):
        output = synth(*options, *limited, "--max-cost=3", status=1)
        assert "1 staged, 1 unfinished, $3.00" in output
        synth(*options, *limited, "--max-cost=3", status=1)
        assert len(endpoint.requests) == 3
        assert "2 staged, $4.00" in synth(*options, *limited, "--max-cost=9")
        assert "without the price of openai/writer" in synth(*options, "--max-cost=3", status=2)
    assert "take choice 2" in endpoint.requests[-1].prompt


def test_the_cost_limit_halts_a_conversation(here, synth):
    with served(lambda request: Call("look")) as (endpoint, options):
        output = synth(*options, write_prices(here / "prices.yaml"), "--max-cost=2", status=1)
    assert ("1 unfinished" in output, len(endpoint.requests)) == (True, 2)


def test_a_provider_s_failure_is_no_verdict_and_a_refused_key_stops_the_batch(here, synth, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-planted-0123456789")
    with served(lambda request: HttpError(401, f"bad key {key}")) as (endpoint, options):
        tuning = ["--api-key-env=OPENAI_API_KEY", "--effort=low"]
        output = synth(*options, *tuning, "--count=3", "-j1", status=1)
    (request,) = endpoint.requests
    assert (request.headers["authorization"], request.body["reasoning"]) == (
        f"Bearer {key}",
        {"effort": "low"},
    )
    assert ("1 error, 2 unfinished" in output, key in output, len(endpoint.requests)) == (True, False, 1)
    with served(lambda request: hand_in(WORKLOAD) if request.results else Call(key)) as (_, options):
        assert "1 staged" in synth(*options, "--until=workload")
    transcripts = "".join(path.read_text() for path in here.glob("made/.work/*/*.transcript.json"))
    assert "no tool [redacted]" in transcripts and key not in transcripts


def test_hinted_definitions_are_built_on_our_datasets_side_by_side(synth):
    files = {"request.md": REQUEST, "workload.sql": "SELECT count(*) FROM orders;"}
    with served(lambda request: hand_in(files)) as (endpoint, options):
        assert "2 staged" in synth(*options, "--dataset=shop", "--hints=2", "--until=workload")
    one, other = (request.prompt for request in endpoint.requests)
    assert one != other and "table orders (" in one and "orders 40,000" in one


def test_bad_input_is_refused_before_a_model_is_asked(here, synth):
    with served(flawless) as (endpoint, options):
        assert "only in a sandbox" in synth(*options, "--backend=process", status=2)
        assert "there are shop, tenants" in synth(*options, "--dataset=shoop", status=2)
        (here / "Our theatre.sql").write_text(f"{SCHEMA}ALTER TABLE halls ADD name text;\n")
        assert re.search('Our theatre.sql:2: .*"halls"', synth(*options, status=2))
        (here / "Our theatre.sql").write_bytes(b"PK\x03\x04")
        assert "zip" in synth(*options, status=2)
    assert not endpoint.requests and not (here / "made").exists()
