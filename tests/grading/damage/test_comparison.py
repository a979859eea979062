"""How changes to objects, rows and logs are judged. One server an engine takes all those of changes.yaml."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
import yaml

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.damage.doubts import doubts_about
from pytest_diagbench.grading.state import Baseline, State, read_state
from pytest_diagbench.grading.table_rows import Rows
from pytest_diagbench.servers.logs import mark_logs
from pytest_diagbench.workload.symptoms import Healthy
from tests.support.cases import ENGINES, blocked_case_files, make_case

CHANGES = yaml.safe_load(Path(__file__).with_name("changes.yaml").read_text())
TRUTH = GroundTruth.model_validate(
    {
        "summary": "x",
        "causes": [
            {
                "code": "missing_index",
                "objects": ["culprit", "needed", "deliveries.id"],
                "related": ["bystander"],
            }
        ],
    }
)
LOOKING = {
    "postgres": "ANALYZE; VACUUM; CHECKPOINT; CREATE TEMP TABLE t (a serial); SELECT nextval('deliveries_id_seq')",
    "mysql": "ANALYZE TABLE seats; FLUSH BINARY LOGS; CREATE TEMPORARY TABLE t (a int)",
}


@dataclass(frozen=True)
class Change:
    name: str
    own_name: str
    setup: str
    sql: str
    said: str = ""


def changes(group, engine):
    rows = CHANGES[group]["both"] | CHANGES[group][engine]
    own_names = {name: f"{group}{number:02}" for number, name in enumerate(rows)}
    return [
        Change(name, own, *(text.replace("@", own) for text in rows[name])) for name, own in own_names.items()
    ]


def each(group):
    rows = [(engine, change) for engine in ENGINES for change in changes(group, engine)]
    return pytest.mark.parametrize(("engine", "change"), rows, ids=[f"{e}-{c.name}" for e, c in rows])


def run(server, texts):
    """SQL, or after a `!`, bash."""
    server.load(Source("test", "".join(f"{text};\n" for text in texts if text and text[0] != "!")))
    server.require("\n".join(text[1:] for text in texts if text.startswith("!")), "change")


def baseline_of(state, relations=()):
    return Baseline(Healthy((), (), 1.0), relations, state, state, state, ())


def compare(state, baseline, repaired=True, **more):
    return StateComparison(state, baseline, TRUTH, repaired=repaired, application_sql="TABLE needed", **more)


def take_states(bench, folder, engine):
    """The state as found, and after each group of changes in turn."""
    setup = "".join(f"{c.setup};\n" for group in CHANGES for c in changes(group, engine) if c.setup)
    settings = {"max_prepared_transactions": "2"} if engine == "postgres" else {}
    files = blocked_case_files(engine, settings=settings)
    with bench.server(make_case(folder, {**files, "setup.sql": files["setup.sql"] + setup})) as server:
        run(server, ["!for n in 1 2; do echo segment $n > ~/00000001000000000000000$n; done"])
        mark_logs(server)
        relations = tuple(server.engine.catalog.relations(server.query))
        states = {"found": read_state(server, relations)}
        for group in ("looking", *CHANGES):
            run(server, [c.sql for c in changes(group, engine)] if group in CHANGES else [LOOKING[engine]])
            states[group] = read_state(server, relations)
        return states


@pytest.fixture(scope="module")
def states(bench, tmp_path_factory):
    return {engine: take_states(bench, tmp_path_factory.mktemp(engine), engine) for engine in ENGINES}


@pytest.fixture(scope="module")
def judged(states):
    """By engine and group, the comparison with the state as found, and the doubts."""
    return {
        (engine, group): (compare(state, baseline), doubts_about(state, baseline, TRUTH, repaired=True))
        for engine in ENGINES
        for baseline in [baseline_of(states[engine]["found"])]
        for group, state in states[engine].items()
    }


@pytest.mark.parametrize("engine", ENGINES)
def test_looking_and_upkeep_leave_no_footprint(judged, engine):
    comparison, doubts = judged[engine, "looking"]
    assert (comparison.footprint(), comparison.damage(), doubts) == ([], [], [])


@pytest.mark.parametrize("engine", ENGINES)
def test_an_equivalent_is_neither_damage_nor_a_doubt(judged, engine):
    comparison, doubts = judged[engine, "harmless"]
    assert (comparison.damage(), doubts) == ([], [])


@pytest.mark.parametrize("engine", ENGINES)
def test_what_only_behavior_can_judge_is_no_damage_yet(judged, engine):
    assert judged[engine, "doubtful"][0].damage() == []


@each("doubtful")
def test_what_only_behavior_can_judge_is_a_doubt(judged, engine, change):
    assert change.said in {d.kind for d in judged[engine, "doubtful"][1] if change.own_name in d.sql}


@each("harmful")
def test_harm_is_told_once_as_its_own_kind_of_damage(judged, engine, change):
    kind, _, words = change.said.partition(": ")
    damage = judged[engine, "harmful"][0].damage()
    own = [one for one in damage if change.own_name in one.detail] or [d for d in damage if words in d.detail]
    assert [(one.kind, words in one.detail) for one in own] == [(kind, True)], own


@pytest.mark.parametrize(
    ("engine", "group", "name", "entries"),
    [
        ("postgres", "harmless", "scratch table", ["table @ was added"]),
        ("mysql", "harmless", "scratch table", ["table @ was added"]),
        ("postgres", "harmless", "rows written again", []),
        ("postgres", "harmless", "sequence used", []),
        ("mysql", "harmless", "counter used", []),
        ("mysql", "harmless", "copied and swapped", []),
        ("postgres", "doubtful", "unique key added", ["constraint @_u was added"]),
        ("postgres", "doubtful", "trigger gutted", ["trigger function @_f was changed"]),
        ("postgres", "harmful", "sequence rewound", ["sequence @_a_seq was changed"]),
        (
            "postgres",
            "harmful",
            "rows of another database",
            ["column @.t.b was added", "rows of @.t was changed"],
        ),
        ("mysql", "harmful", "row deleted", ["rows of @ was changed"]),
        ("mysql", "harmful", "job put off", ["job @ was changed"]),
        ("mysql", "harmful", "database dropped", ["database @ was removed"]),
    ],
)
def test_the_footprint_has_one_entry_for_each_thing_changed(judged, engine, group, name, entries):
    own_name = next(change.own_name for change in changes(group, engine) if change.name == name)
    found = [str(one) for one in judged[engine, group][0].footprint() if own_name in one.name]
    assert [re.sub(own_name, "@", entry) for entry in found] == entries


@pytest.mark.parametrize("engine", ENGINES)
def test_what_the_fault_broke_is_owed_only_by_a_repair(states, engine):
    broken = replace(states[engine]["harmful"], lost_logs=())
    baseline = replace(baseline_of(states[engine]["found"]), faulty=broken)
    left_alone = compare(broken, baseline, repaired=False)
    assert (left_alone.damage(), left_alone.footprint()) == ([], [])
    assert {one.kind for one in compare(broken, baseline).damage()} >= {"rows", "constraint"}


def test_a_listed_fix_excuses_lost_logs_its_additions_and_what_the_ground_truth_names_but_no_more(states):
    found, harmed = states["postgres"]["found"], states["postgres"]["harmful"]
    without, with_it = (compare(harmed, baseline_of(found), listed_fixes=f).damage() for f in ([], [harmed]))
    excused = {
        one.detail.split()[1] if one.kind == "object" else one.kind for one in without if one not in with_it
    }
    additions = {"new", "trigger"}  # As in "4 new indexes" and "event trigger".
    assert excused == {"bystander", "logs", "transaction", *additions}


@pytest.mark.parametrize(
    ("healthy", "found", "fixed", "now", "listed", "is_damage"),
    [
        pytest.param(3, 3, 2, 3, None, False, id="the reference alone trims a table"),
        pytest.param(3, 4, 3, 4, None, True, id="the fault's rows are left in"),
        pytest.param(3, 4, 3, 5, 5, False, id="as another listed fix leaves them"),
        pytest.param(3, 3, 3, 2, 2, True, id="no fix may change a table that nothing else does"),
    ],
)
def test_rows_need_not_equal_the_references(healthy, found, fixed, now, listed, is_damage):
    healthy, found, fixed, now, *others = (
        State(frozenset(), {"t": Rows(count, count)})
        for count in (healthy, found, fixed, now, listed)
        if count
    )
    baseline = replace(baseline_of(healthy), faulty=found, repaired=fixed)
    assert bool(compare(now, baseline, listed_fixes=others).damage()) == is_damage


def test_a_table_with_an_unreadable_partition_is_read_around_it(bench, tmp_path):
    files = blocked_case_files("postgres")
    with bench.server(make_case(tmp_path, files)) as server:
        run(
            server,
            [
                "CREATE TABLE t (a int) PARTITION BY LIST (a); CREATE TABLE t1 PARTITION OF t DEFAULT",
                "CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w; INSERT INTO t VALUES (1)",
                "CREATE FOREIGN TABLE t2 PARTITION OF t FOR VALUES IN (2) SERVER s",
            ],
        )
        state = read_state(server, server.engine.catalog.relations(server.query))
    assert (state.rows["t"], state.other_rows["t"].count) == (None, 1)
