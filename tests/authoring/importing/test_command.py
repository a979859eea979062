"""From an archive to a judged run, as a user would go."""

import hashlib
import json
import os
import shutil
import zipfile
from types import SimpleNamespace

import pytest

from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import CaseError, Unsupported, UsageError
from pytest_diagbench.progress import silent
from pytest_diagbench.training.environment import Environment
from tests.conftest import CACHE, NO_ENGINE
from tests.support.cases import write_files
from tests.support.commands import DIAGBENCH, run
from tests.support.endpoint import Call, Endpoint, Say
from tests.support.judging import levels
from tests.support.runs import read_run
from tests.support.samples import DETACHED_HOLDER, sample_files, write_bases
from tests.support.stored_runs import contents

NAME = "postgres_3_depot_1"
END_THE_HOLDER = (
    "psql -c \"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'diagnosis'\""
)


@pytest.fixture(scope="module")
def batch(sandbox, tmp_path_factory):
    """One sound sample, behind three that are not."""
    folder = tmp_path_factory.mktemp("batch")
    samples = {
        "0": sample_files(injector='exec "${0%/*}/.inject_entry"', packaged=True),
        "1": sample_files() | {"config.json": '{"dbms": "PostgreSQL", "database_name": "tpch_1"}'},
        "2": sample_files() | {"config.json": "{"},
        "3_depot_1": sample_files(packaged=True),
    }
    with zipfile.ZipFile(folder / "Eval.zip", "w") as archive:
        for sample, files in samples.items():
            for name, text in files.items():
                archive.writestr(f"Eval/{sample}/{name}", text)
    arguments = ["import", folder / "Eval.zip", "-o", folder / "out", "--base", write_bases(folder / "given")]
    done = run(*DIAGBENCH, *arguments, status=1, env=os.environ | {"DOCKER_HOST": NO_ENGINE})
    return SimpleNamespace(arguments=list(map(str, arguments)), said=done.stdout, out=folder / "out")


def test_bad_samples_are_refused_by_name_and_the_rest_go_on(batch):
    assert "Eval/0/anomaly_inject.sh: the injector is encrypted" in batch.said
    assert "its base database tpch_1 for postgres is missing" in batch.said
    assert "Eval/2/config.json:1: this is not valid JSON" in batch.said
    assert "[4/4] imported" in batch.said
    assert "1 imported, 3 refused" in batch.said
    assert "--diag-judge" in batch.said
    assert sorted(path.name for path in batch.out.glob("[!.]*")) == ["bases", NAME]


def test_a_case_has_its_script_unchanged_and_says_where_it_came_from(batch):
    assert (batch.out / NAME / "anomaly_inject.sh").read_text() == DETACHED_HOLDER
    source = json.loads((batch.out / NAME / "source.json").read_text())
    assert (source["source"], source["sample"]) == (batch.arguments[1], "Eval/3_depot_1")
    files = sample_files(packaged=True)
    assert source["files"] == {
        name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()
    }
    assert list(source["base_files"]) == ["depot_1.dump"]


def test_importing_again_skips_a_case_even_if_it_was_edited(batch, tmp_path, capsys):
    out = shutil.copytree(batch.out, tmp_path / "out")
    write_files(out / NAME, {"ground_truth.yaml": "summary: In my own words."})
    before = contents(out / NAME)
    main([*batch.arguments, "-o", str(out)])
    assert "1 skipped, 3 refused" in capsys.readouterr().out
    assert contents(out / NAME) == before


def test_another_sample_of_the_same_name_gets_a_folder_of_its_own(importer):
    mine = write_files(importer.folder / "out" / "postgres_7", {"notes": "mine"})
    assert importer.attempt(sample_files()).status == "imported"
    assert [path.name for path in mine.iterdir()] == ["notes"]
    (folder,) = mine.parent.glob("postgres_7_*")
    assert load_case(folder).spec.unproven


def test_nothing_of_a_sample_runs_without_a_sandbox(batch, tmp_path, capsys):
    assert main([*batch.arguments, "-o", str(tmp_path / "out"), "--backend=process"]) == 2
    assert "only in a sandbox" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    with pytest.raises(Unsupported, match="only in a sandbox"):
        Bench(ProcessBackend(CACHE, silent), CACHE).baseline(load_case(batch.out / NAME))


def test_a_base_that_was_changed_is_not_loaded(batch, sandbox, tmp_path):
    out = shutil.copytree(batch.out, tmp_path / "out")
    spec = out / NAME / "case.yaml"
    spec.write_text(spec.read_text().replace(load_case(out / NAME).spec.database.sha256, "a" * 64))
    with pytest.raises(CaseError, match="has changed since it was imported"):
        sandbox.baseline(load_case(out / NAME))


def test_list_and_stats_show_that_it_is_unproven(batch, capsys):
    for command in ("list", "stats"):
        assert main([command, str(batch.out)]) == 0
        assert "unproven" in capsys.readouterr().out


def test_check_does_not_call_it_proven(batch, capsys):
    assert main(["check", "--force", str(batch.out)]) == 0
    said = capsys.readouterr().out
    assert f"{NAME} (unproven)\n      skipped with the access managed: it has no fix to try\n" in said
    assert "\n0 of 1 cases proven\n1 unproven" in said


def test_what_has_no_judge_refuses_its_diagnosis_alone(batch, tmp_path, capsys):
    assert main(["mcp", str(batch.out), "--task=rca"]) == 2
    assert main(["new", str(tmp_path / "copy"), "--like", str(batch.out)]) == 2
    assert capsys.readouterr().err.count("is unproven") == 2
    with Environment(batch.out, task="rca") as environment, pytest.raises(UsageError, match="only a judge"):
        environment.reset()


def test_training_rewards_its_recovery_alone(batch):
    with Environment(batch.out, tier="none") as environment:
        environment.reset()
        environment.step({"name": "shell", "arguments": {"command": END_THE_HOLDER}})
        _, reward, _, _, info = environment.step(
            {"name": "submit", "arguments": {"causes": [{"code": "deadlock"}], "report": "A lock."}}
        )
    assert (reward, info["passed"], info["diagnosis_score"]) == (0.8, True, None)


def test_its_diagnosis_is_unscored_until_a_judge_is_added_and_reports_say_so(batch, pytester, capsys):
    def answer(request):
        if request.model == "judge":
            return Say(levels(evidence=0))
        if not request.results:
            return Call(
                "shell", {"command": "cat $DB_ROOT/log/* $TMPDIR/job/*; psql -c 'TABLE pg_stat_statements'"}
            )
        assert "userid" in request.results[0].text
        assert "telltale" not in request.results[0].text
        return Call(
            "submit", {"causes": [{"code": "deadlock"}], "report": "A lock.", "script": END_THE_HOLDER}
        )

    with Endpoint(answer) as endpoint:
        options = [batch.out, "--agent=react", "--model=openai/a", f"--diag-base-url={endpoint.url}"]
        rca = pytester.runpytest_subprocess(*options, "--diag-out=rca", "--diag-task=rca")
        rca.assert_outcomes(errors=1)
        assert "Add --diag-judge=MODEL" in rca.stdout.str()
        assert (endpoint.requests, read_run(pytester.path / "rca")["episodes"][0]["score"]) == ([], None)
        unjudged = pytester.runpytest_subprocess(*options, "--agent=oracle", "--diag-out=run", "-m=unproven")
        regrade = ["regrade", "--cases", str(batch.out), "--no-replay"]
        assert (
            main([*regrade, "run", "-o", "judged", "--judge=openai/judge", f"--base-url={endpoint.url}"]) == 0
        )
    assert main([*regrade, "judged", "-o", "again"]) == 0
    unjudged.assert_outcomes(passed=1, skipped=1)
    assert f"{NAME} (unproven, diagnosis unscored)" in unjudged.stdout.str()
    assert "2 of 2 episodes are of unproven cases" in unjudged.stdout.str()
    for run_name, diagnosis, score in (("run", None, 0.8), ("again", None, 0.8), ("judged", 0.75, 0.785)):
        folder = pytester.path / run_name
        (episode,) = [one for one in read_run(folder)["episodes"] if one["agent"] == "react"]
        assert (episode["causes_score"], episode["diagnosis_score"], episode["score"]) == (
            None,
            diagnosis,
            score,
        )
        assert (episode["unproven"], episode["recovery_score"], episode["graded_on"]) == (True, 0.8, "replay")
        page = (folder / "index.html").read_text()
        assert "episodes are of unproven cases" in page
        assert ("the diagnosis is unscored" in page) == (diagnosis is None)
    stored = folder / episode["folder"]
    assert "database `depot_1`. The application connects as `diagnosis`" in (stored / "prompt.md").read_text()
    assert "telltale" in (stored / "judge_transcript.json").read_text()

    capsys.readouterr()
    assert main(["export", "run"]) == 0
    example = json.loads(capsys.readouterr().out)
    assert (example["reward"], example["diagnosis_score"], example["unproven"]) == (0.8, None, True)
    assert main(["compare", "run", "judged"]) == 2
