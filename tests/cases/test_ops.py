"""A case's runbooks and notes, from its folder to each place where an agent reads them."""

import pytest

from pytest_diagbench.cases.hashes import problem_hash, rules_hash
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CaseError
from tests.support.cases import blocked_case_files, make_case, write_files

SEAT = blocked_case_files("postgres")
NOTES = {
    "runbook.md": "# Desks\n\nA clerk can key it in again.\n",
    "Zoë's $(notes) -n.txt": "It's `ünique`.\n",
}
WITH_NOTES = SEAT | {f"ops/{name}": text for name, text in NOTES.items()}


@pytest.fixture
def case(tmp_path):
    return make_case(tmp_path / "seat", WITH_NOTES | {"ops/.DS_Store": "\0"})


def test_notes_are_part_of_the_problem_and_an_empty_folder_is_not(case, tmp_path):
    plain = make_case(tmp_path / "plain", SEAT)
    empty = make_case(tmp_path / "empty", SEAT | {"ops/.gitkeep": ""})
    edited = make_case(tmp_path / "edited", WITH_NOTES | {"ops/runbook.md": "Other words."})
    assert case.ops == NOTES
    assert (empty.digest, problem_hash(empty)) == (plain.digest, problem_hash(plain))
    three = (plain, case, edited)
    assert len({one.digest for one in three}) == len(set(map(problem_hash, three))) == 3
    assert len(set(map(rules_hash, three))) == 1


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ops": "Notes."}, "ops: this should be a folder of text files"),
        ({"ops/old/runbook.md": "Notes."}, "old: ops/ holds only plain files"),
        ({"ops/plan.png": "PNG\0"}, "plan.png:1: this is not UTF-8 text"),
        ({"ops/big.log": "x" * (2**20 + 1)}, "big.log: this file is larger than the limit of 1 MiB"),
        ({"ops/two\nlines": "Notes."}, "can't be printed; rename that file"),
    ],
)
def test_what_is_no_note_is_refused_by_name(tmp_path, files, message):
    with pytest.raises(CaseError, match=message):
        load_case(write_files(tmp_path, SEAT | files))


def test_notes_vary_with_the_ticket(tmp_path):
    vary = [
        {"words": {"key": "type"}, "only_in": "ticket"},
        {"words": {"clerk": "usher"}, "not_in": "ticket"},
    ]
    case = make_case(tmp_path, WITH_NOTES | {"variants.yaml": {"format": 1, "vary": vary}})
    assert variant(case, 1).ops["runbook.md"] == "# Desks\n\nA clerk can type it in again.\n"


@pytest.mark.parametrize("task", ["repair", "rca"])
def test_the_brief_says_where_the_notes_are_and_holds_them_if_there_is_no_telemetry(case, tmp_path, task):
    alone = Brief.of(case, task, {}, Limits())
    for prompt in (alone.prompt, alone.prompt_without_tools):
        assert "    A clerk can key it in again." in prompt and "ops/*" not in prompt
        assert ("$OPS" in prompt) == (task == "repair")
    beside = Brief.of(case, task, {"ops/runbook.md": NOTES["runbook.md"]}, Limits()).prompt
    assert "ops/*" in beside and "A clerk can" not in beside
    assert "runbooks" not in Brief.of(make_case(tmp_path / "plain", SEAT), task, {}, Limits()).prompt


@pytest.mark.heavy
def test_the_notes_lie_beside_the_server_on_every_backend(templates, case):
    with templates.server(case) as server:
        assert sorted(server.shell('ls -A "$OPS"').output.splitlines()) == sorted(NOTES)
        assert server.shell('cat "$OPS"/Z* "$OPS"/r*').output == "".join(NOTES[n] for n in sorted(NOTES))


@pytest.mark.heavy
@pytest.mark.parametrize("task", ["repair", "rca"])
def test_the_partial_tier_has_the_notes(bench, case, task):
    with Episode(bench, case, Terms(tier="partial", task=task)) as episode:
        assert "key it in again" in episode.open().tools.read_telemetry("ops/runbook.md").text
        assert episode.files()["telemetry/ops/runbook.md"] == NOTES["runbook.md"]
