"""The command that runs one episode again."""

import subprocess

from pytest_diagbench.llm.models import choose_judge
from pytest_diagbench.results.store.record import Manifest, ScoreDetail
from pytest_diagbench.results.store.rerun import rebuilt_command, shell_line, with_grading
from tests.support.records import record


def test_a_shell_reads_back_the_same_words_from_one_printable_line(tmp_path):
    words = ["--agent=cmd:echo 'a b' \"$HOME\" `id`; touch x", "two\nlines\\n!", "\x1b[2J'é\u202e", "", "*"]
    line = shell_line(["printf", r"%s\0", *words])
    assert line.isprintable()
    done = subprocess.run(["bash", "-c", line], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split("\0")[:-1] == words


def test_a_regraded_episode_is_run_again_with_its_new_judge_and_the_agents_own_server():
    urls = ("--diag-base-url=openai/a=http://localhost:1", "--diag-base-url=openai/old=http://localhost:2")
    detail = ScoreDetail(episode=record("a"), rerun=("pytest", "a", "--diag-judge=openai/old", *urls))
    assert with_grading(detail, None, 0.5).rerun == ("pytest", "a", urls[0], "--diag-min-score=0.5")
    detail = detail.model_copy(update={"rerun": ("pytest", "a", "--diag-base-url=http://localhost:1")})
    judge = choose_judge("openai/new", ["http://localhost:3"], {})
    assert with_grading(detail, judge, 0.7).rerun[2:] == (
        *(urls[0], "--diag-min-score=0.7", "--diag-judge=openai/new"),
        "--diag-base-url=openai/new=http://localhost:3",
    )


def test_an_episode_that_was_served_to_a_client_is_served_again():
    manifest = Manifest(run="r", started="2026", versions={}, options={"max_steps": 7}, planned=1)
    command = rebuilt_command(record("a", agent="cursor", model=None, seed=2), manifest)
    assert shell_line(command) == "diagbench mcp a --name=cursor --diag-tier=full --seed=2 --diag-max-steps=7"
