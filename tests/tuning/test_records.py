"""Making a result the new record, and scoring old runs against it."""

import pytest

from pytest_diagbench.authoring.tuning_records.script import draft_script
from pytest_diagbench.cases import discovery
from pytest_diagbench.cli.main import main
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.events import StatementEvent, ToolEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tuning.costs import best_cost, cost_of
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.store.reading import read_run
from tests.support.records import LOST_ROWS, record
from tests.support.tuning import BY_AMOUNT, OWN_SLOT, SUMMARY, make_tuning
from tests.support.tuning_runs import store_run, tuned

PLAIN = {"fixes/record.sql": None, "fixes/record.sh": f"psql -c '{BY_AMOUNT}'"}


def sql(text, error="", **arguments):
    return ToolEvent("sql", {"sql": text, **arguments}, error or "ok", bool(error))


def shell(command, is_error=False):
    return ToolEvent("shell", {"command": command}, "", is_error)


def draft(*events, engine="postgres", **submitted):
    return draft_script([event.as_data() for event in events], Submission(**submitted), get_engine(engine))


def test_a_script_has_only_the_changes_that_lasted_in_their_order():
    text, is_sql = draft(
        sql("SELECT * FROM t; EXPLAIN ANALYZE DELETE FROM t; CREATE INDEX tried ON t (a)"),
        sql("BEGIN; CREATE INDEX undone ON t (b)", connection="other"),
        sql(
            "CREATE INDEX kept ON t (c); ANALYZE typo; DROP TABLE t",
            "ERROR\nThe 1 statement(s) after it did not run.",
        ),
        sql("ROLLBACK", connection="other"),
        sql("DROP INDEX tried"),
        sql("BEGIN; DELETE FROM t; SELECT typo", "ERROR"),
        sql("COMMIT"),
        sql("BEGIN; CREATE TABLE s (n int); SAVEPOINT p; DROP TABLE s; ROLLBACK TO p; COMMIT"),
        sql("CREATE FUNCTION fill() RETURNS void AS $$ SELECT 1; $$ LANGUAGE sql; SELECT fill()"),
        shell("cat $OPS/README.md 2>/dev/null; psql -c 'SELECT 1 WHERE 2 > 1'"),
        shell("psql -c 'DROP TABLE nothing'", is_error=True),
        StatementEvent("INSERT INTO s VALUES ($1)", "ok", parameters=[7], connection=1, account="app"),
        sql("DROP TABLE s; DROP TABLE t", "not run: you are out of steps"),
        sql("BEGIN; DROP TABLE s"),
        sql="ANALYZE s;",
    )
    assert is_sql and text.split("\n\n") == [
        "CREATE INDEX kept ON t (c);",
        "BEGIN;\nCREATE TABLE s (n int);\nCOMMIT;",
        "CREATE FUNCTION fill() RETURNS void AS $$ SELECT 1; $$ LANGUAGE sql;",
        "SELECT fill();",
        'SET ROLE "app";\nINSERT INTO s VALUES (7);\nRESET ROLE;',
        "ANALYZE s;\n",
    ]


def test_shell_calls_make_it_bash_and_mysqls_routines_get_a_delimiter():
    trigger = "CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW BEGIN SET @a = 1; END"
    calls = [sql(f"BEGIN; {trigger}; ROLLBACK"), shell("echo 'DO 1' > /tmp/x"), shell("mysql < /tmp/x")]
    text, is_sql = draft(*calls, engine="mysql", script="mysql -e 'ANALYZE TABLE t'")
    places = [
        text.index(part) for part in (f"DELIMITER ;;;\n{trigger};;;", "echo", "mysql < /tmp/x", "ANALYZE")
    ]
    assert not is_sql and places == sorted(places)


@pytest.mark.parametrize(
    "event",
    [
        sql("SELECT 1"),
        StatementEvent("ANALYZE", "ok", left_out=3),
        ToolEvent("manage_server", {"action": "set", "name": "work_mem", "value": "8MB"}, "set"),
    ],
)
def test_work_that_cannot_be_written_down_asks_for_a_script(event):
    with pytest.raises(UsageError, match="give it with --script"):
        draft(event)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(list(map(str, words)))
        return status, "".join(capsys.readouterr())

    return run


def test_mistakes_are_refused_before_a_server_starts(tmp_path, command, monkeypatch):
    case = make_tuning(tmp_path / "oncall", "postgres")
    won, repair = tuned(case, 50, submission=Submission(sql=BY_AMOUNT)), record("repair")
    run, lost = store_run(tmp_path / "run", won, repair), store_run(tmp_path / "lost", tuned(case, 99))
    assert command("record", run, "--show") == (0, f"{BY_AMOUNT}\n")
    for arguments, told in {
        (lost,): "no episode of",
        (run, "typo"): "has no episode typo",
        (run, repair.id): "is no episode of tuning",
        (run, "--script=x.txt"): "must be named NAME.sql or NAME.sh",
        (run, "--script=x.sql"): "--script: x.sql",
        (run, "--keep-old=../x"): "--keep-old takes letters",
        (run, "--keep-old=record"): "has a fix named record",
    }.items():
        status, text = command("record", *arguments)
        assert status == 2 and told in text
    monkeypatch.setattr(discovery, "_shipped", lambda: tmp_path)
    status, text = command("record", run)
    assert status == 2 and "diagbench new cases/busy_bank --like busy_bank" in text


@pytest.mark.parametrize(
    ("stored", "keys", "told"),
    [
        ({"version": 0}, {}, "its costs have version 0"),
        ({}, {"ticket": "Another."}, "is not the problem that the agent was given"),
        ({}, {"exact": {}}, "operations or exact queries have changed"),
        ({"server_version": "9.6"}, {"files": PLAIN}, "it ran on version 9.6 of postgres"),
    ],
)
def test_costs_that_do_not_compare_are_not_scored_again(tmp_path, command, stored, keys, told):
    run = store_run(tmp_path / "run", tuned(make_tuning(tmp_path / "then", "postgres"), 100, **stored))
    status, text = command(
        "regrade", run, "--cases", make_tuning(tmp_path / "now", "postgres", **keys).folder
    )
    assert status == 1 and told in text


def test_a_proven_result_becomes_the_record_and_old_runs_are_scored_against_it(bench, tmp_path, command):
    case = make_tuning(tmp_path, "postgres", PLAIN)
    fixes, costs = (
        case.folder / "fixes",
        {"before": cost_of(bench, case, None).total, "best": best_cost(bench, case)},
    )
    work = {
        "events": [sql(BY_AMOUNT)],
        "submission": Submission(sql=SUMMARY["postgres"].format(slot=OWN_SLOT)),
    }
    episodes = [
        tuned(case, costs["best"] / 2, **costs, **work),
        tuned(case, costs["best"], **costs, repeat=1),
        tuned(case, 1, **costs, repeat=2, repair={"damage": (LOST_ROWS,)}),
    ]
    run = store_run(tmp_path / "run", *episodes)
    (tmp_path / "same.sql").write_text(BY_AMOUNT)
    status, text = command("record", run, "--script=same.sql")
    assert status == 1 and "it must be over 3% cheaper" in text
    (tmp_path / "stale.sql").write_text(
        f"{BY_AMOUNT} CREATE TABLE kept AS TABLE bands; CREATE OR REPLACE VIEW bands AS TABLE kept;"
    )
    status, text = command("record", run, "--script=stale.sql", "-j1")
    assert status == 1 and "the script is not proven" in text and "is no longer exact" in text
    assert [path.name for path in fixes.iterdir()] == ["record.sh"]

    status, text = command("record", run, "-j1")
    assert status == 0 and [path.name for path in fixes.iterdir()] == ["record.sql"], text
    assert (fixes / "record.sql").read_text().startswith(f"{BY_AMOUNT}\n\nBEGIN; LOCK")

    assert "drop --no-replay" in command("regrade", run, "--no-replay", "-o", "unmeasured")[1]
    status, text = command("regrade", run, "-o", "again")
    assert status == 0 and "measuring" not in text, text
    _, matched, harmed = sorted(read_run(tmp_path / "again").episodes, key=lambda one: one.repeat)
    assert episodes[1][0].episode.score == 0.8 and 0 < matched.score < 0.7 and not matched.passed
    assert matched.tuning.best < 0.9 * matched.tuning.after and matched.case_hash != case.digest
    assert matched.failure.kind == "short_of_record" and harmed.score == 0 and not harmed.beats_record
