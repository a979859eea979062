import re
from pathlib import Path

import pytest

from pytest_diagbench.authoring.definitions.composition import composites, load_definitions, resolve
from pytest_diagbench.cases.schema import CATEGORIES
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import UsageError

ROOT = Path(__file__).parents[3]
NAME = re.compile(r"[a-z][a-z0-9_]{0,79}")


@pytest.fixture(scope="module")
def ours():
    return load_definitions()


@pytest.fixture
def load(tmp_path):
    def load(*definitions, head="format: 1"):
        path = tmp_path / "mine.yaml"
        path.write_text(f"{head}\ndefinitions:\n" + "".join(f"  - {{{one}}}\n" for one in definitions))
        return load_definitions([path])

    return load


def test_each_category_has_a_definition_with_a_playbook_for_each_engine(ours):
    assert tuple(ours) == CATEGORIES
    for name, definition in ours.items():
        assert (definition.categories, definition.parts, definition.engines) == ((name,), 1, NAMES)
        assert all(part in definition.playbook for part in ["engine: postgres", "engine: mysql", "Traps:"])


def test_the_knowledge_names_no_case(ours):
    cases = {path.parent.name for top in ("samples", "incidents") for path in (ROOT / top).rglob("case.yaml")}
    words = set(re.findall(r"\w+", " ".join(one.description + one.playbook for one in ours.values())))
    assert cases and not cases & words


def test_a_composite_describes_its_parts_with_the_main_one_first(ours):
    both = resolve("mvcc + concurrency", ours)
    assert (both.name, both.categories, both.parts) == ("mvcc_and_concurrency", ("mvcc", "concurrency"), 2)
    assert both.workloads == ("oltp",)
    assert f"1. mvcc: {ours['mvcc'].description}\n2. concurrency: " in both.description
    assert both.playbook == f"{ours['mvcc'].playbook}\n\n{ours['concurrency'].playbook}"


def test_every_listed_composite_resolves_to_a_name_of_its_own(ours):
    listed = [*composites(ours, 2), *composites(ours, 3)]
    names = {resolve(text, ours).name for text in listed}
    assert len(names) == len(listed) and all(map(NAME.fullmatch, names))
    assert "schema_design+statistics+memory" in listed
    assert "statistics+query_plan" not in listed


def test_a_conflict_on_one_engine_leaves_the_other(ours):
    both = resolve("integrity+concurrency", ours)
    assert both.engines == ("postgres",)
    assert "engine: mysql" not in both.playbook
    with pytest.raises(UsageError, match="can't be staged on mysql; choose the engine postgres"):
        both.on("mysql")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "statistics+query_plan",
            "query_plan needs optimizer statistics .* with statistics .* wrong on purpose",
        ),
        ("cpu+memory+connectivity", "cpu needs a workload that runs to its end.* can't connect"),
        ("cpu+cpu", "cpu is in it twice"),
        ("cpu+memory+mvcc+statistics", "at most 3 parts"),
        ("cpu+", "lacks a definition's name"),
        ("", "lacks a definition's name"),
        ("memory+statistic", r"no definition named statistic \(did you mean statistics\?\)"),
    ],
)
def test_a_refusal_gives_its_reason(ours, text, reason):
    with pytest.raises(UsageError, match=reason):
        resolve(text, ours)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a+b", r"share no engine \(a is for mysql; b is for postgres\)"),
        ("a+concurrency", r"share no workload \(a is for olap; concurrency is for oltp\)"),
        ("a+integrity", "a needs sessions that stay connected, but with integrity MySQL crashes"),
    ],
)
def test_users_definitions_are_held_to_the_same_test(load, text, reason):
    known = load(
        "name: a, category: mvcc, description: A., engines: mysql, workloads: olap",
        "name: b, category: mvcc, description: B., engines: [postgres]",
    )
    with pytest.raises(UsageError, match=reason):
        resolve(text, known)


def test_a_users_definition_takes_what_it_leaves_out_from_its_category(load, ours):
    known = load(
        "name: hot_counter, category: concurrency, description: One row., playbook: {staging: Use a counter.}"
    )
    mine = known["hot_counter"]
    assert list(known) == [*CATEGORIES, "hot_counter"]
    assert (mine.description, mine.categories, mine.workloads) == ("One row.", ("concurrency",), ("oltp",))
    assert mine.playbook.startswith(ours["concurrency"].playbook) and mine.playbook.endswith("Use a counter.")
    both = resolve("hot_counter+concurrency", known)
    assert (both.categories, both.parts, both.playbook) == (("concurrency",), 2, mine.playbook)


def test_users_can_add_categories_and_conditions(load):
    known = load(
        "name: pooler, description: A., needs: proxy, playbook: {staging: Start one.}",
        "name: direct, category: cpu, description: B., breaks: [{condition: proxy, because: there is none}]",
        head="format: 1\nconditions: {proxy: a proxy}",
    )
    assert known["pooler"].categories == ("pooler",)
    with pytest.raises(UsageError, match="pooler needs a proxy, but with direct there is none"):
        resolve("direct+pooler", known)


def test_long_names_are_shortened_and_stay_distinct(load):
    long = "x" * 80
    known = load(f"name: {long}, category: memory, description: A.")
    names = {resolve(f"{long}+{other}", known).name for other in ("cpu", "mvcc")}
    assert len(names) == 2 and all(map(NAME.fullmatch, names))


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("name: cpu, description: A.", "name: cpu is defined already"),
        ("name: Big-Name, category: cpu, description: A.", "name: String should match"),
        (f"name: {'x' * 81}, category: cpu, description: A.", "name: .*at most 80"),
        (
            "name: a, category: memmory, description: A.",
            r"category: .*did you mean memory\?.*add a `playbook`",
        ),
        ("name: a, description: A.", "category: there is no playbook for a"),
        ("name: a, category: cpu", "description: this key is required"),
        ("name: a, category: cpu, description: A., engines: [oracle]", "engines.*oracle is not an engine"),
        ("name: a, category: cpu, description: A., engines: []", "engines: .*at least 1"),
        ("name: a, category: cpu, description: A., needs: [luck]", "needs: luck is not one of"),
        (
            "name: a, category: cpu, description: A., breaks: [{condition: luck, because: b}]",
            "breaks: luck is not",
        ),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_key(load, definition, message):
    with pytest.raises(UsageError, match=rf"mine.yaml:3: definitions\[0\].{message}"):
        load(definition)


def test_a_newer_format_and_a_missing_file_are_refused(load, tmp_path):
    with pytest.raises(UsageError, match="reads format 1, not 2"):
        load("name: a, category: cpu, description: A.", head="format: 2")
    with pytest.raises(UsageError, match=r"absent\.yaml: this file is missing"):
        load_definitions([tmp_path / "absent.yaml"])


def test_the_example_in_the_manual_loads(tmp_path):
    (example,) = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/reference/definitions.md").read_text(), re.DOTALL
    )
    (tmp_path / "mine.yaml").write_text(example)
    assert load_definitions([tmp_path / "mine.yaml"])["hot_counter"].categories == ("concurrency",)
