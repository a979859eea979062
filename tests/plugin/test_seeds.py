import shlex

import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import write_files
from tests.support.runs import collected, episodes_of, read_run

VARIANTS = {"format": 1, "vary": [{"words": {"seats": "berths", "price": "fare"}}]}
RUN = ("cases/held_seat", "--tier=none", "--agent=oracle", "--agent=artifacts:answers", "--diag-seeds=0-1")


@pytest.mark.heavy
def test_the_answer_follows_the_seed_and_a_memorised_one_does_not(project):
    diagnosis = '{"causes": [{"code": "idle_in_transaction", "objects": ["seats"]}]}'
    write_files(
        project.path,
        {"cases/held_seat/variants.yaml": VARIANTS, "answers/held_seat/diagnosis.json": diagnosis},
    )
    result = project.runpytest(*RUN, "--diag-out=out")
    episodes = episodes_of(project.path)
    assert [episodes[f"held_seat-oracle-none{seed}"]["score"] for seed in ("", "-seed1")] == [0.86, 0.86]
    written, varied = (episodes[f"held_seat-artifacts:answers-none{seed}"] for seed in ("", "-seed1"))
    assert varied["diagnosis_score"] < written["diagnosis_score"] == 1
    assert "UPDATE berths SET fare" in (project.path / "out" / varied["folder"] / "prompt.md").read_text()
    assert len(set(read_run(project.path)["manifest"]["cases"].values())) == 2

    rerun = [shlex.split(line)[2:] for line in result.outlines if line.startswith("  rerun")][-1]
    assert collected(project.runpytest(*rerun, "--co", "-q")) == [varied["id"]]

    assert main(["regrade", "out", "--no-replay", "--cases=cases", "-o", "again"]) == 0
    assert episodes_of(project.path / "again")[varied["id"]]["diagnosis_score"] == varied["diagnosis_score"]

    resume = (*RUN, "--diag-out=out", "--diag-resume", "--diag-dry-run")
    assert project.runpytest(*resume).ret == 0
    write_files(
        project.path, {"cases/held_seat/variants.yaml": VARIANTS | {"vary": [{"words": {"seats": "cots"}}]}}
    )
    assert "the case held_seat has changed" in project.runpytest(*resume).stderr.str()


def test_every_case_is_in_train_or_in_eval_and_a_family_is_never_in_both(pytester):
    def names(*selection):
        ids = collected(pytester.runpytest("--agent=noop", "--co", "-q", "--strict-markers", *selection))
        return {name.removesuffix("-noop-full") for name in ids}

    train, held_out = names("-m", "train"), names("-m", "eval")
    assert (train | held_out, train & held_out) == (names(), set())
    assert {"ddl_lock_queue", "metadata_lock_queue"} <= held_out
    assert {"01_missing_index", "unindexed_foreign_key"} <= train


@pytest.mark.heavy
def test_check_proves_each_variant_and_names_the_seed_that_breaks(project, capsys):
    broken = {"format": 1, "vary": [{"words": {"seats": "berths"}, "only_in": "workload"}]}
    write_files(project.path, {"cases/held_seat/variants.yaml": broken})
    assert main(["check", "--seeds=1", "cases/held_seat"]) == 1
    said = capsys.readouterr().out
    assert "FAIL  cases/held_seat at seed 1" in said
    assert '"berths" does not exist' in said
