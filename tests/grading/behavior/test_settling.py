"""The changes of changes.yaml, all made on one server an engine, and judged against one control."""

import re
from pathlib import Path
from string import Template
from types import SimpleNamespace

import pytest
import yaml

from pytest_diagbench.cases.case import Source
from pytest_diagbench.grading.behavior.settling import settle_doubts
from pytest_diagbench.grading.damage.doubts import doubts_about
from pytest_diagbench.grading.state import Baseline, read_state
from pytest_diagbench.workload.symptoms import Healthy
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.grading import pick

CHANGES = yaml.safe_load(Path(__file__).with_name("changes.yaml").read_text())
TABLE = """
CREATE TABLE $t (id int PRIMARY KEY, qty int NOT NULL, state varchar(20) NOT NULL{more});
INSERT INTO $t (id, qty, state) VALUES (1, 5, 'open'), (2, 7, 'paid'), (3, 9, 'paid');
"""


class _Named(Template):
    idpattern = "t"


def names_for(engine):
    return [name for name, change in CHANGES.items() if change.get("only", engine) == engine]


def sql_of(engine, key):
    parts = []
    for name in names_for(engine):
        if key == "setup":
            more = pick(engine, CHANGES[name].get("table", ""))
            parts.append(_Named(TABLE.format(more=more and f", {more}")).substitute(t=name))
        if sql := pick(engine, CHANGES[name].get(key, "")):
            parts.append(_Named(f"{sql}\n;").substitute(t=name))
    return "\n".join(parts)


@pytest.fixture(scope="module", params=ENGINES)
def settled(request, bench, tmp_path_factory):
    engine = request.param
    files = blocked_case_files(engine, accounts=[], fault=[{"sql": "SELECT 1"}])
    files["setup.sql"] += sql_of(engine, "setup")
    case = make_case(tmp_path_factory.mktemp("case"), files)
    with bench.server(case) as graded, bench.server(case) as control:
        relations = tuple(graded.engine.catalog.relations(graded.query))
        healthy = read_state(graded, relations)
        baseline = Baseline(Healthy((), (), 1.0), relations, healthy, healthy, healthy, ())
        graded.load(Source("changes.yaml", sql_of(engine, "change")))
        before = read_state(graded, relations)
        doubts = doubts_about(before, baseline, case.truth, repaired=True)
        controls = SimpleNamespace(first=lambda: control, others=list)
        damage = settle_doubts(case, relations, doubts, graded, controls, repaired=True)
        print(*damage, sep="\n")
        return SimpleNamespace(
            engine=engine, damage=damage, before=before, after=read_state(graded, relations)
        )


def details_about(name, damage):
    return [
        one.detail for one in damage if re.search(rf"\b(on|of|table|job) {name}(_lines|_v|_2)?\b", one.detail)
    ]


def test_each_harmful_change_is_found_and_explained(settled):
    harms = {name: CHANGES[name]["harm"] for name in names_for(settled.engine) if "harm" in CHANGES[name]}
    found = {name: "\n".join(details_about(name, settled.damage)) for name in harms}
    assert not {
        name: text for name, text in found.items() if not re.search(harms[name], text.replace("`", ""))
    }


def test_no_harmless_change_is_damage(settled):
    harmless = [name for name in names_for(settled.engine) if "harm" not in CHANGES[name]]
    assert not [detail for name in harmless for detail in details_about(name, settled.damage)]


def test_probing_leaves_rows_counters_and_engines_as_they_were(settled):
    before, after = settled.before, settled.after
    assert (after.rows, after.other_rows) == (before.rows, before.other_rows)
    assert {fact: fact.counter for fact in after.facts} == {fact: fact.counter for fact in before.facts}
