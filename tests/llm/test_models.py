import os
import subprocess
import sys

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.models import (
    DEFAULT_MODELS,
    Model,
    choose_judge,
    choose_models,
    environment,
    secrets,
)

OPENAI = {"OPENAI_API_KEY": "sk-openai-key"}
ANTHROPIC = {"ANTHROPIC_API_KEY": "sk-anthropic-key"}
URL, OTHER_URL = "http://127.0.0.1:8000/v1", "http://127.0.0.1:9000/v1"


@pytest.mark.parametrize(("env", "provider"), [(OPENAI, "openai"), (ANTHROPIC, "anthropic")])
def test_the_one_provider_with_a_key_is_the_default(env, provider):
    [model] = choose_models([], [], {"OPENAI_API_KEY": " ", "ANTHROPIC_API_KEY": ""} | env)

    assert model == Model(provider, DEFAULT_MODELS[provider], None, *env.values())


def test_a_name_may_hold_slashes_and_a_model_does_not_show_its_key():
    [model] = choose_models(["openai/org/name:8b"] * 2, [], OPENAI)

    assert (model.name, str(model)) == ("org/name:8b", "openai/org/name:8b")
    assert "sk-openai-key" not in repr(model)


def test_a_models_own_url_outranks_the_common_one_which_outranks_the_environment():
    env = {"OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}

    models = choose_models(["openai/a", "openai/b"], [f"openai/b={OTHER_URL}", f"{URL}/"], env)

    assert [model.base_url for model in models] == [URL, OTHER_URL]


def test_each_provider_takes_its_own_url_from_the_environment():
    env = {"OPENAI_BASE_URL": URL, "ANTHROPIC_BASE_URL": OTHER_URL}

    assert [m.base_url for m in choose_models(["openai/a", "anthropic/b"], [], env)] == [URL, OTHER_URL]


def test_a_url_may_hold_an_equals_sign():
    assert choose_models(["openai/a"], [f"{URL}/a=b"], {})[0].base_url == f"{URL}/a=b"


@pytest.mark.parametrize(
    ("names", "urls", "env", "message"),
    [
        ([], [], {}, "set OPENAI_API_KEY or ANTHROPIC_API_KEY"),
        ([], [URL], {}, "--diag-model=openai/NAME"),
        ([], [], OPENAI | ANTHROPIC, "choose with --diag-model"),
        (["anthropic/a"], [], OPENAI, "set ANTHROPIC_API_KEY"),
        (["openai/a", "openai/b"], [f"openai/a={URL}"], {}, "openai/b needs a key"),
        (["gpt"], [], OPENAI, "write openai/NAME"),
        (["google/a"], [], OPENAI, "write openai/NAME"),
        (["openai/"], [], OPENAI, "write openai/NAME"),
        (["openai/a b"], [], OPENAI, "write openai/NAME"),
        (["openai/a"], ["localhost:8000"], {}, "is not a URL"),
        (["openai/a"], ["http://localhost:port"], {}, "is not a URL"),
        (["openai/a"], ["openai/a="], {}, "is not a URL"),
        (["openai/a"], [], {"OPENAI_BASE_URL": "ftp://localhost"}, "OPENAI_BASE_URL"),
        (["openai/a"], ["http://me:hunter2@localhost/v1"], {}, "no login"),
        (["openai/a"], [f"{URL}?key=hunter2"], {}, "no login"),
        (["openai/a"], [f"openai/typo={URL}"], OPENAI, "not a model of this run"),
        (["openai/a"], [URL, OTHER_URL], {}, "two URLs"),
        (["openai/a"], [], {"OPENAI_API_KEY": "hunter2\nmore"}, "copy it again"),
        ([], [], OPENAI | {"DIAGBENCH_OPENAI_API": "completions"}, "responses or chat"),
        ([], [], OPENAI | {"DIAGBENCH_MAX_RETRY_WAIT": "soon"}, "set it to a number"),
        ([], [], ANTHROPIC | {"DIAGBENCH_ANTHROPIC_MAX_TOKENS": "0"}, "1 or more"),
    ],
)
def test_a_bad_choice_gets_a_one_line_remedy(names, urls, env, message):
    with pytest.raises(UsageError, match=message) as caught:
        choose_models(names, urls, env)

    assert "\n" not in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_the_process_outranks_a_dotenv_file_and_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfDIAG_A=file\r\nexport DIAG_B='file'\r\nDIAG_C\r\n")
    monkeypatch.setenv("DIAG_B", "process")

    env = environment(tmp_path)

    assert (env["DIAG_A"], env["DIAG_B"]) == ("file", "process")
    assert "DIAG_C" not in env
    assert "DIAG_A" not in os.environ


def test_no_dotenv_file_or_a_folder_of_that_name_adds_nothing(tmp_path):
    assert environment(tmp_path).keys() == os.environ.keys()
    (tmp_path / ".env").mkdir()
    assert environment(tmp_path).keys() == os.environ.keys()


def test_a_dotenv_file_in_another_encoding_is_named(tmp_path):
    (tmp_path / ".env").write_text("A=b", encoding="utf-16")

    with pytest.raises(UsageError, match=r"\.env is not UTF-8"):
        environment(tmp_path)


def test_a_key_of_dotenv_is_a_secret_even_where_the_process_overrides_it(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=sk-of-the-file")
    monkeypatch.setenv("OPENAI_API_KEY", " sk-of-the-process\n")

    assert {"sk-of-the-file", "sk-of-the-process"} <= set(secrets(environment(tmp_path)))


def test_importing_the_loop_imports_no_sdk():
    code = "import sys, pytest_diagbench.llm.loop; sys.exit(bool({'openai', 'anthropic'} & set(sys.modules)))"

    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_judge_has_its_own_key_or_else_its_providers_and_no_agent_gets_it():
    env = {"OPENAI_API_KEY": "for-agents", "JUDGE_API_KEY": "for-the-judge"}
    urls = ["openai/j=http://127.0.0.1:1"]
    judge = choose_judge("openai/j", urls, env)
    (agent,) = choose_models(["openai/a"], urls, env, others=["openai/j"])
    assert (judge.api_key, judge.base_url) == ("for-the-judge", "http://127.0.0.1:1")
    assert (agent.api_key, agent.base_url) == ("for-agents", None)
    assert choose_judge("openai/j", [], env | {"JUDGE_API_KEY": " "}).api_key == "for-agents"
