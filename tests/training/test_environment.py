import json
import math
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import pytest_diagbench
from pytest_diagbench import Environment
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.training.actions import NO_TOOL, read_action
from pytest_diagbench.training.choice import resolve
from tests.support.cases import blocked_case_files, slow_case_files, write_files
from tests.support.commands import run
from tests.support.own_agents import CAUSES, END_THE_CLERK
from tests.support.processes import servers

SUBMIT = {"name": "submit", "arguments": {"causes": CAUSES}}


def sql(text):
    return {"name": "sql", "arguments": {"sql": text}}


@pytest.fixture
def seat(tmp_path):
    return write_files(tmp_path / "seat", blocked_case_files("postgres"))


@pytest.fixture
def timed(tmp_path):
    return write_files(
        tmp_path / "timed", slow_case_files("postgres", symptom={"kind": "slow", "measure": "time"})
    )


def test_the_package_is_light_and_training_needs_neither_pytest_nor_gymnasium():
    code = (
        "import sys, pytest_diagbench\n"
        "assert [name for name in sys.modules if 'diagbench.' in name or name == 'pydantic'] == []\n"
        "from pytest_diagbench import *\n"
        "print(Environment.__name__, {'pytest', '_pytest', 'gymnasium'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", code).stdout == "Environment set()\n"
    assert not hasattr(pytest_diagbench, "Absent")


@pytest.mark.heavy
def test_an_episode_gives_the_benchmarks_score_and_then_releases_its_server(seat):
    before, others = set(psutil.Process().children()), servers("postgres")
    with Environment(seat, tier="none") as env:
        observation, info = env.reset(seed=3)
        box = min(set(psutil.Process().children()) - before, key=psutil.Process.create_time)
        assert "Booking a seat hangs." in observation
        assert (info["case"], info["seed"], info["task"], info["broken"]) == ("seat", 3, "repair", False)
        assert [tool["function"]["name"] for tool in info["tools"]] == [
            "sql",
            "shell",
            "run_workload",
            "submit",
        ]
        *step, info = env.step("I would look at the locks.")
        assert step == [
            f"there is no tool {NO_TOOL}; there are sql, shell, run_workload, submit",
            0,
            False,
            False,
        ]
        assert (info["is_error"], info["steps_left"]) == (True, 19)
        env.step(sql(END_THE_CLERK))
        *step, info = env.step(SUBMIT)
        assert step == ["submitted", 0.86, True, False]
        assert (info["diagnosis_score"], info["recovery_score"], info["damage"]) == (1, 0.8, [])
        assert not box.is_running()
        with pytest.raises(UsageError, match="call reset first"):
            env.step(SUBMIT)
        env.reset()
        env.reset()
        assert len(servers("postgres") - others) == 1
    assert set(psutil.Process().children()) <= before
    env.close()
    with pytest.raises(UsageError, match="closed"):
        env.reset()


@pytest.mark.heavy
def test_environments_keep_apart_whichever_thread_drives_them(seat):
    with (
        Environment(seat, tier="none") as careful,
        Environment(seat, tier="none") as careless,
        ThreadPoolExecutor(2) as pool,
    ):
        both = [careful, careless]
        list(pool.map(Environment.reset, both))
        careless.step(sql("DELETE FROM seats WHERE id = 3"))
        list(pool.map(Environment.step, reversed(both), [sql(END_THE_CLERK)] * 2))
        good, bad = pool.map(Environment.step, both, [SUBMIT] * 2)
    assert (good.reward, bad.reward) == (0.86, -1)
    assert (bad.info["score"], bad.info["false_claim"], bad.info["attempts"]) == (0, False, [])
    assert [damage["kind"] for damage in bad.info["damage"]] == ["rows"]


@pytest.mark.heavy
def test_an_episode_with_no_steps_left_is_truncated_and_graded(seat):
    with Environment(seat, tier="none", max_steps=1) as env:
        env.reset()
        steps = [env.step(sql(END_THE_CLERK)) for _ in range(3)]
    assert [step[1:4] for step in steps] == [(0, False, False), (0, False, False), (0.56, False, True)]
    assert steps[-1].info["ending"] == "out of steps"


def test_a_seed_gives_the_capture_that_pytest_gives_at_that_seed(seat, bench):
    with Environment(seat, task="rca") as env:
        env.reset(seed=7)
        assert env.episode.capture_hash == Episode(bench, load_case(seat), seed=7).capture().digest


@pytest.mark.heavy
def test_only_time_inside_calls_runs_out(seat):
    with Environment(seat, task="rca", tier="partial", timeout=600) as env:
        env.reset()
        # As if the policy had waited an hour for its batch.
        env.episode.tools.refund(-3600)
        env._current.rollout._idle_since -= 3600
        read = {"name": "read_telemetry", "arguments": {"file": "server.log"}}
        assert not env.step(read).truncated
        env.episode.tools.refund(-3600)
        step = env.step(read)
    assert (step.reward, step.truncated, step.info["ending"]) == (0, True, "out of time")


@pytest.mark.heavy
@pytest.mark.parametrize(
    "action", [{"name": "shell", "arguments": {"command": "true"}}, SUBMIT], ids=["call", "grading"]
)
def test_a_fault_of_the_harness_is_flagged_and_is_no_reward(seat, action):
    with Environment(seat, tier="none") as env:
        env.reset()
        env.episode._fault.server.box.close()
        _, reward, terminated, truncated, info = env.step(action)
    assert math.isnan(reward)
    assert (terminated, truncated, info["broken"]) == (False, True, True)
    assert "is gone" in info["error"]
    assert "passed" not in info
    assert info["damage"] == []


@pytest.mark.heavy
def test_an_episode_that_cannot_start_raises_and_leaves_none_under_way(seat, tmp_path):
    with Environment(seat, task="rca", tier="none") as env:
        env.reset()
        with pytest.raises(CaseError, match=r"case\.yaml"):
            env.reset(write_files(tmp_path / "bad", {"case.yaml": "format: 9"}))
        with pytest.raises(UsageError, match="call reset first"):
            env.step(SUBMIT)


@pytest.mark.heavy
def test_a_timed_case_is_refused_beside_another_and_does_not_wait_for_it(seat, timed):
    with Environment(seat, tier="none") as first, Environment(timed) as second:
        first.reset()
        with pytest.raises(UsageError, match="timed is measured in time"):
            second.reset()


def test_a_seed_picks_the_same_case_in_any_order_and_no_timed_one(tmp_path, timed):
    pool = [load_case(write_files(tmp_path / name, blocked_case_files("postgres"))) for name in "abc"]
    pool.append(load_case(timed))
    picks = [resolve(pool, None, seed).name for seed in range(30)]
    assert picks == [resolve(pool[::-1], None, seed).name for seed in range(30)]
    assert set(picks) == set("abc")
    assert resolve(pool, "timed", 1) is resolve(pool[-1:], None, 2) is pool[-1]
    with pytest.raises(UsageError, match="2 cases are named a"):
        resolve(pool * 2, "a", 0)


@pytest.mark.heavy
def test_one_seed_fixes_the_resets_that_follow(seat):
    with Environment(seat, task="rca", tier="none") as env:
        seeds = [env.reset(seed=seed)[1]["seed"] for seed in (5, None, None, 5, None, None)]
    assert seeds[:3] == seeds[3:]
    assert len(set(seeds)) == 3


@pytest.mark.heavy
def test_a_seed_gives_its_variant_and_that_variants_truth_is_rewarded():
    def reward(seed, column):
        brief, _ = env.reset("unindexed_foreign_key", seed)
        causes = [{"code": env.episode.case.truth.causes[0].code, "objects": [column]}]
        seen = env.step({"name": "search_telemetry", "arguments": {"text": column.partition(".")[0]}})
        step = env.step({"name": "submit", "arguments": {"causes": causes}})
        return "baskets" in brief, "schema.txt" in seen.observation, step.reward == 1

    with Environment(task="rca") as env:
        assert reward(0, "cart_items.cart_id") == (False, True, True)
        assert reward(1, "basket_lines.basket_id") == (True, True, True)
        assert reward(1, "cart_items.cart_id") == (True, False, False)


def test_a_call_may_come_in_any_of_the_usual_forms():
    from openai.types.chat import ChatCompletionMessageFunctionToolCall as SdkCall

    chat = {"id": "1", "type": "function", "function": {"name": "sql", "arguments": "{}"}}
    assert read_action(chat) == read_action(SdkCall(**chat)) == read_action(json.dumps(chat)) == ("sql", "{}")
    assert read_action({"type": "tool_use", "name": "sql", "input": {"sql": "x"}}) == ("sql", {"sql": "x"})
    assert read_action({"name": "sql", "arguments": [1]}) == ("sql", "[1]")
    assert {read_action(nonsense)[0] for nonsense in (None, 3, "[", {"name": 3}, [chat])} == {NO_TOOL}


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"tier": "most"}, "tier must be one of none, partial, full"),
        ({"task": "fix"}, "task must be one of"),
        ({"backend": "cloud"}, "backend must be one of"),
        ({"max_steps": 0}, "max_steps must be"),
        ({"timeout": math.nan}, "timeout must be"),
        ({"cases": "no_such_case"}, "neither a folder nor a case"),
    ],
)
def test_bad_terms_are_refused(terms, message):
    with pytest.raises(UsageError, match=message):
        Environment(**terms)


def test_a_bad_reset_is_refused(seat):
    with Environment(seat) as env:
        with pytest.raises(UsageError, match=r"reset\(seed="):
            env.reset(3)
        for seed in (-1, 1.5, "1"):
            with pytest.raises(UsageError, match="seed must be a whole number, 0 or more"):
                env.reset(seed=seed)
        with pytest.raises(UsageError, match="no option 'tier'"):
            env.reset(options={"tier": "none"})
        with pytest.raises(UsageError, match="call reset first"):
            assert env.tools


@pytest.mark.heavy
def test_gymnasiums_own_checker_accepts_it(seat):
    from gymnasium.utils.env_checker import check_env

    from pytest_diagbench.training.gym import GymEnvironment

    with GymEnvironment(seat, task="rca", tier="none") as env:
        check_env(env, skip_render_check=True)
        env.reset(seed=0)
        assert env.step(json.dumps(SUBMIT))[1:3] == (1, True)
