import json
import os
import re
from pathlib import Path

import pytest
import yaml

from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.agents.external.sandbox import CommandSandbox
from pytest_diagbench.authoring.proof.trials import prove_diagnoses
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.train_eval import split_of
from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.baseline import apply_fix
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.judging import require_gradable
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CaseError, Unsupported
from pytest_diagbench.grading.diagnosis import Cause, grade_diagnosis
from pytest_diagbench.grading.suspects import suspects_of
from pytest_diagbench.grading.verdict import Verdict
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.results.regrading import Regrader
from pytest_diagbench.results.store.describing import detail_of
from tests.support.cases import write_files
from tests.support.shifts import make_shift, part_files, pool_files
from tests.support.sites import Site

ALL = {"slow_statements": None, "audit_refused": None, "fees_unindexed": None, "stale_balances": 2}
RECORD = {"id": "night", "case": "night", "agent": "a", "model": None, "status": "scored", "reason": "passed"}
CAUSE = {"code": "stale_statistics", "objects": ["refunds"]}


def other(name="other", fault=({"traffic": 1},), cause=CAUSE, files=(), **keys):
    return part_files(name, list(fault), "SELECT 1;", cause, files, **keys)


@pytest.fixture
def shift(tmp_path):
    return make_shift(tmp_path, ALL, harmless_changes=["note_1", "note_2"])


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, pool_files()))
    return tmp_path


def made(folder, *arguments):
    assert main(["shift", "bank", "-o", folder, *arguments]) == 0
    return yaml.safe_load(Path(folder, "case.yaml").read_text())


def test_a_seed_always_gives_the_same_shift_and_later_outages_leave_it_alone(here):
    keys = made("a", "--size=3", "--seed=5")
    assert keys["parts"] == [
        {"outage": "slow_statements"},
        {"outage": "audit_refused"},
        {"outage": "fees_unindexed", "step": 7},
    ]
    assert keys["harmless_changes"] == ["note_4", "note_6", "note_2", "note_3"]
    assert keys != made("b", "--size=3", "--seed=6") | {"seed": 5}
    digest = load_case(here / "a").digest
    write_files(here, other())
    assert load_case(here / "a").digest == digest


@pytest.mark.parametrize(("size", "late"), [(1, 0), (2, 1), (4, 1)])
def test_about_a_third_of_the_parts_arrive_within_twenty_steps(here, size, late):
    made("a", f"--size={size}")
    shift = load_case(here / "a")
    assert (len(shift.parts), len(shift.late)) == (size, late)
    assert all(event.step <= 20 and event.ticket for event in shift.outage.events)


def test_a_shift_finds_outages_that_are_kept_elsewhere(here, tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere") / "night"
    assert made(str(folder), "--size=2", "--from=outages")["from"] == os.path.relpath(
        here / "outages", folder
    )
    assert len(load_case(folder).parts) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bank", "--size=0"], "--size must be 1 or more"),
        (["bank", "--size=6"], "a shift of size 6 needs as many outages, and there are only 5"),
        (["bank", "--size=5"], "audit_refused and other: other names audit_refused under `conflicts`"),
        (["bnak", "--size=1"], "The applications are bank"),
        (["bank", "--size=1", "--from=nowhere"], "--from: nowhere is not a folder"),
        (["bank", "--size=1", "-o", "outages"], "outages is not an empty folder"),
    ],
)
def test_a_shift_that_cannot_be_made_is_refused_with_nothing_written(here, capsys, arguments, message):
    write_files(here, other(conflicts="audit_refused"))
    assert main(["shift", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not (here / "shifts").exists()


def test_picking_passes_over_an_outage_that_would_leave_too_few(here):
    write_files(here, other(conflicts=["audit_refused", "slow_statements"]))
    for seed in range(4):
        parts = made(f"s{seed}", "--size=4", f"--seed={seed}")["parts"]
        assert {part["outage"] for part in parts} == set(ALL)


def test_the_parts_are_composed_into_one_outage(shift):
    spec, (arrival,) = shift.outage, shift.outage.events
    assert [(step.sql or "traffic").split()[0] for step in spec.fault] == [
        *("COMMENT", "DROP", "traffic", "COMMENT", "REVOKE", "DROP")
    ]
    assert [name for name in ALL if name in spec.ticket] == list(ALL)[:3]
    assert (arrival.step, arrival.ticket) == (2, "About stale_balances.")
    assert "migrations/7.sql" in arrival.do[0].files.keys() - shift.ops.keys()
    assert "\ntoday  Data  Note 2." in shift.ops["changes.log"]
    assert "stale_balances" not in shift.ops["changes.log"]
    assert list(arrival.do[-1].remember) == ["_1_recent", "branch_count"]
    assert "FROM _1_recent " in spec.goals["deposits are never edited (since new outage 1)"]
    assert (spec.limits.steps, spec.limits.seconds, spec.budgets.disk) == (240, 14400, None)
    assert [cause.objects for cause in shift.truth.causes if cause.code == "missing_index"] == [
        ("deposits", "fees")
    ]
    assert [len(fix.parts) for fix in (*shift.fixes, *shift.wrong_fixes)] == [4, 3]


def test_budgets_add_up_where_every_part_has_them_and_sql_fixes_serve_under_managed(tmp_path):
    shift = make_shift(tmp_path, {"slow_statements": None, "stale_balances": None})
    assert (shift.outage.budgets.disk, shift.outage.budgets.log) == (30_000_000, None)
    assert shift.managed_fix.is_sql
    assert all(part.reference.source.text in shift.managed_fix.source.text for part in shift.parts)
    by_shell = other(files={"fixes/mend.sql": None, "fixes/mend.sh": "true"})
    assert make_shift(tmp_path, {"slow_statements": None, "other": None}, by_shell).managed_fix is None


def test_deadlines_grow_with_the_size_and_every_listed_fix_and_escalation_is_kept(tmp_path):
    events = [{"step": 20, "deadline": "The audit.", "do": [{"job": "audit"}]}]
    files = other(
        files={"fixes/second.sql": "SELECT 2;"}, events=events, expect="escalate", beyond_repair="audit"
    )
    shift = make_shift(tmp_path, {"slow_statements": None, "other": None}, files)
    assert [event.step for event in shift.outage.events] == [40]
    assert [[part.name for part in fix.parts] for fix in shift.fixes] == [
        ["mend", "mend"],
        ["mend", "second"],
    ]
    assert answer(shift).outcome == "escalated"
    assert [fix.name for fix in shift.wrong_fixes] == ["without_slow_statements"]


def test_errors_name_the_file_and_key_of_the_part(shift, tmp_path):
    assert shift.where("fault[4]") == f"{tmp_path}/outages/audit_refused/case.yaml: fault[0]"
    assert shift.where("events[0].do[2]") == f"{tmp_path}/outages/stale_balances/case.yaml: fault[1]"
    assert shift.where("fault[0]").endswith("harmless_changes.note_1")
    assert "stale_balances/case.yaml" in shift.origins["invariant", "branches stay"]
    assert shift.setups[0].origin.endswith("fees_unindexed/setup.sql")


@pytest.mark.parametrize(
    ("keys", "clash"),
    [
        ({"goals": {"g": "SELECT {n}"}}, "the goal g"),
        ({"files": {"ops/a.md": "{n}"}}, "the file a.md"),
        ({"fault": [{"shell": 'pg_dump > "$OPS/backups/a.sql"'}]}, "the file backups/a.sql"),
        ({"jobs": {"j": {"sql": "SELECT {n}"}}}, "the endpoint or job j"),
        ({"services": {"s{n}": {"e": {"sql": "SELECT 1", "per_second": 1}}}}, "the endpoint or job e"),
        ({"fault": [{"sql": "BEGIN", "session": "s"}]}, "the session s"),
        ({"remember_healthy": {"r": "SELECT 1"}}, "the remembered result r"),
        ({"settings": {"work_mem": "{n}MB"}}, "the setting work_mem"),
        ({"events": [{"step": 30, "do": [{"job": "audit"}]}]}, "an event that runs the job audit"),
        ({"cause": CAUSE}, "a cause in refunds"),
    ],
)
def test_outages_that_clash_cannot_share_a_shift(tmp_path, keys, clash):
    files = {}
    for n in "12":
        own = {"cause": {"code": "stale_statistics"}} | json.loads(json.dumps(keys).replace("{n}", n))
        files |= other(f"o{n}", **own)
    with pytest.raises(
        CaseError, match=rf"case.yaml:\d+: parts\[1\]: o2 can't share .* o1: both have {clash}$"
    ):
        make_shift(tmp_path, {"o1": None, "o2": None}, files)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"fault": [{"sql": "BEGIN", "session": "s"}]}, "opens sessions"),
        ({"events": [{"step": 3, "do": [{"traffic": 1}]}]}, "events of its own"),
        ({"fault": [{"shell": "restart-server"}]}, "restarts the server"),
        ({"jobs": {"j": {"shell": "true"}}}, "jobs may need its files"),
        ({"fault": [{"job": "audit"}]}, "runs the job audit"),
        (
            {"fault": [{"sql": "DELETE FROM public.deposits"}]},
            "changes deposits, which the application remembers",
        ),
    ],
)
def test_an_outage_that_would_not_be_sound_on_arrival_cannot_be_late(tmp_path, keys, reason):
    first = other("first", cause={"code": "missing_index"}, events=[{"step": 30, "do": [{"job": "audit"}]}])
    with pytest.raises(CaseError, match=rf"parts\[1\].step: other can't arrive late: .*{reason}"):
        make_shift(tmp_path, {"first": None, "other": 5}, first | other(**keys))


@pytest.mark.parametrize(
    ("parts", "keys", "message"),
    [
        ({"slow_statement": None}, {}, r"has outages/slow_statement \(did you mean slow_statements"),
        ({"slow_statements": 3}, {}, "at least one part must be there from the start"),
        ({"slow_statements": None, "audit_refused": 120}, {}, "the agent has only 120 steps"),
        ({"slow_statements": None}, {"harmless_changes": ["none"]}, "no harmless change named none"),
        ({"slow_statements": None}, {"application": "shop"}, "not a single outage of the application shop"),
        ({"night": None}, {"from": ".."}, "not a single outage"),
        ({"other": None}, {"files": other(task="tune")}, "not a single outage"),
        (
            {"slow_statements": None},
            {"files": {"shifts/night/fixes/a.sql": ""}},
            "a shift has only its case.yaml",
        ),
        ({"other": None}, {"files": other(fault=[{"files": {"../a": ""}}])}, r"name a file below \$OPS"),
    ],
)
def test_a_mistake_in_a_shift_is_named(tmp_path, parts, keys, message):
    with pytest.raises(CaseError, match=message):
        make_shift(tmp_path, parts, **keys)


def graded(shift, *causes):
    found = grade_diagnosis(
        [Cause(code, objects) for code, *objects in causes], shift.truth, suspects_of(shift)
    )
    return found.score, Verdict(found.score, None, diagnosis=found).diagnosis_flaw


def test_a_diagnosis_weighs_the_parts_alike_in_any_order_and_needs_half(shift):
    index, trigger = ("missing_index", "deposits"), ("disabled_trigger", "keep_balance")
    assert graded(shift, index, trigger) == graded(shift, trigger, index) == (0.5, None)
    assert graded(shift, ("missing_index", "fees", "deposits")) == (0.5, None)
    assert graded(shift, index) == graded(shift, trigger) == (0.25, "names under half of the outages")
    assert graded(shift, ("missing_index",)) == (0.15, "names under half of the outages")
    assert graded(shift, ("stale_statistics",), index, trigger) == (round(0.5 / (1 + 0.25 / 4), 6), None)
    score, flaw = graded(shift, index, trigger, *((code,) for code in shift.catalogue))
    assert (score < 0.05, bool(flaw)) == (True, True)
    prove_diagnoses(shift)
    prompt = Brief.of(shift, "repair", {}, Limits()).prompt
    assert "at least half of them" in prompt
    assert "A pass needs the main cause." not in prompt


def test_one_broad_code_names_only_one_of_the_outages_that_it_fits(tmp_path):
    files = {}
    for name in "abc":
        files |= other(
            name, cause={"code": "stale_statistics", "also": "missing_index", "objects": f"t_{name}"}
        )
    shift = make_shift(tmp_path, dict.fromkeys("abc"), files)
    assert graded(shift, ("missing_index",)) == (0.16, "names under half of the outages")
    assert graded(shift, ("missing_index", "t_a", "t_b", "t_c")) == (0.8, None)


def test_a_shift_with_late_parts_has_no_task_rca(shift):
    with pytest.raises(Unsupported, match="no capture shows them"):
        require_gradable(shift, "rca", None)


def test_a_shift_is_held_out_if_any_part_is(tmp_path):
    files = other("a", family="a") | other("b", cause={"code": "missing_index"}, family="g")
    shift = make_shift(tmp_path, {"a": None, "b": None}, files)
    assert [split_of(one) for one in (*shift.parts, shift)] == ["train", "eval", "eval"]


def test_the_parts_are_hidden_from_a_command_wherever_they_are(shift, tmp_path_factory):
    sandbox = CommandSandbox(tmp_path_factory.mktemp("agent"), ())
    sandbox.hide_too([part.folder for part in shift.parts])
    hidden = sandbox._hidden(shift.folder)
    assert all(any(map(part.folder.is_relative_to, hidden)) for part in shift.parts)


def test_a_late_outage_arrives_with_its_files_and_the_parts_fixes_pass(bench, shift, tmp_path):
    look = 'cat "$OPS/changes.log"; ls "$OPS/migrations"'
    seen = []

    def agent(brief, tools):
        seen.extend(tools.call("shell", {"command": look}).text for _ in range(4))
        return answer(shift)

    with Episode(bench, shift, Terms(tier="none")) as episode:
        verdict = episode.run(agent)
        detail, files = detail_of(shift, episode.terms, episode, 1, RECORD), episode.files()
    assert verdict.passed, verdict.explain()
    assert "stale_balances" not in seen[0]
    assert sum("[new ticket] About stale_balances." in text for text in seen) == 1
    assert all(text in seen[-1] for text in ("New logo.", "Before stale_balances.", "7.sql"))
    assert (detail.episode.shift_size, detail.episode.requests_lost, detail.episode.steps_to_restore) == (
        4,
        0,
        0,
    )
    regrader = Regrader(None, None, verdict.min_score, 1000, Prices.load(None))
    again, files = regrader.regrade(detail, files, shift)
    assert (again.episode.passed, again.episode.shift_size, again.episode.requests_lost) == (True, 4, 0)
    shown = Site.of(tmp_path / "run", [(again, files)]).episode(0).section("timeline").text
    assert all(
        text in shown
        for text in ("event About stale_balances.", "step 4", "balances equal the deposits ✓ mended")
    )


def test_a_fix_that_fails_is_named_by_its_own_file(bench, shift):
    with Episode(bench, shift) as episode:
        fault = episode.inject()
        fault.server.query("CREATE INDEX fees_by_kind ON public.fees (kind)")
        with pytest.raises(CaseError, match=r"fees_unindexed/fixes/mend.sql:1: ERROR: .* already exists"):
            apply_fix(fault, shift.reference)


def test_a_late_fault_that_needs_a_superuser_is_not_fair_under_managed(bench, shift):
    reason = Episode(bench, shift).obstacle("managed")
    # A step's psql turns the logging off, which only a superuser may.
    assert re.match(r"an event fails there: .*stale_balances/case.yaml: fault\[0\]: exited", reason)
