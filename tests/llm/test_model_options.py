"""Which key, headers, fields and effort a model's server is sent."""

import os

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.dialogue import ask
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.model_options import ModelOptions
from pytest_diagbench.llm.models import PLACEHOLDER_KEY, choose_judge, choose_models, secrets
from tests.support.endpoint import Endpoint, HttpError, in_order

URL, OTHER_URL = "http://127.0.0.1:8000/v1", "http://127.0.0.1:9000/v1"
KEYS = {"OPENAI_API_KEY": "sk-for-openai", "ANTHROPIC_API_KEY": "sk-for-anthropic", "OURS": "key-of-our-own"}
AMBIENT = {
    "OPENAI_ORG_ID": "org-private",
    "OPENAI_PROJECT_ID": "proj-private",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: private-1\nAuthorization: Bearer private-2",
    "ANTHROPIC_CUSTOM_HEADERS": "X-Gateway: private-1\nAuthorization: Bearer private-2",
}


def sent(api, env, *, effort=None, answer="Hello.", trusted=False, **options):
    name = "anthropic/a" if api == "messages" else "openai/a"
    with Endpoint(in_order(answer)) as endpoint:
        env = {**env, "DIAGBENCH_OPENAI_API": "chat" if api == "chat" else ""}
        env |= dict.fromkeys(("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"), endpoint.url) if trusted else {}
        (model,) = choose_models([name], [endpoint.url], env, options=ModelOptions(**options))
        ask(model.at_effort(effort) if effort else model, "", "?")
    return endpoint.requests[0]


def test_a_base_url_gets_neither_the_providers_key_nor_its_headers(api, monkeypatch):
    for name, value in (KEYS | AMBIENT).items():
        monkeypatch.setenv(name, value)

    headers = sent(api, os.environ).headers
    assert headers["authorization"] == f"Bearer {PLACEHOLDER_KEY}"
    assert "private" not in str(headers) and "sk-for" not in str(headers)
    assert sent(api, os.environ, key_variables=["OURS"]).headers["authorization"] == "Bearer key-of-our-own"


def test_the_server_of_the_sdks_own_variable_gets_both_even_from_a_dotenv_file(api):
    env = KEYS | {name: value.partition("\n")[0] for name, value in AMBIENT.items()}

    headers = sent(api, env, trusted=True).headers

    assert (headers["authorization"][:14], headers["x-gateway"]) == ("Bearer sk-for-", "private-1")
    assert headers.get("openai-organization") == (None if api == "messages" else "org-private")


@pytest.mark.parametrize(
    ("url", "gets_it"),
    [
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1", True),
        ("https://gateway.test/openai/", True),
        ("https://gateway.test/groq/v1", False),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example.test/v1", False),
        ("https://example.test/api.openai.com", False),
        ("https://api.anthropic.com", False),
        ("https://a.openai.azure.com/openai?api-version=1", False),
    ],
)
def test_which_urls_are_the_providers(url, gets_it):
    (model,) = choose_models(
        ["openai/a"], [url], KEYS | {"OPENAI_BASE_URL": "https://gateway.test/openai/v1"}
    )

    assert model.api_key == ("sk-for-openai" if gets_it else PLACEHOLDER_KEY)


def test_a_401_from_a_server_that_got_no_key_gives_the_upgrade_step(api):
    with pytest.raises(
        AccountError, match=r"--diag-api-key-env=VARIABLE\. \w+_API_KEY goes only to its provider"
    ):
        sent(api, KEYS, answer=HttpError(401))
    with pytest.raises(AccountError, match="check OURS"):
        sent(api, KEYS, answer=HttpError(401), key_variables=["OURS"])


def test_a_redirect_is_not_followed_with_the_key(api):
    with Endpoint(in_order("Hello.")) as other, pytest.raises(Exception, match="HTTP 307"):
        sent(api, KEYS, answer=HttpError(307, headers={"location": f"{other.url}/responses"}), trusted=True)

    assert other.paths == []


def test_what_is_common_to_the_agents_reaches_a_judge_only_as_far_as_it_shares_their_server():
    options = ModelOptions(["OURS"], ["seed=1", "openai/j=top_p=1"], ["X-Team: a"])
    urls = [f"openai/a={URL}"]

    def judge(*more):
        one = choose_judge("openai/j", [*urls, *more], KEYS, ["openai/a", "openai/b"], options)
        return one.api_key, [field.name for field in one.request_fields], len(one.headers)

    agents = choose_models(["openai/a", "anthropic/b"], urls, KEYS, ["openai/j"], options)
    assert [model.api_key for model in agents] == ["key-of-our-own", "sk-for-anthropic"]
    assert judge(f"openai/j={URL}") == ("key-of-our-own", ["top_p"], 1)
    assert judge(f"openai/j={OTHER_URL}") == (PLACEHOLDER_KEY, ["top_p"], 0)
    assert judge()[0] == "sk-for-openai"


def test_one_effort_is_each_apis_own_field(api):
    fields = {
        "responses": {"reasoning": {"effort": "high"}},
        "chat": {"reasoning_effort": "high"},
        "messages": {"output_config": {"effort": "high"}, "thinking": {"type": "adaptive"}},
    }[api]

    plain, tuned = sent(api, {}).body, sent(api, {}, effort="high").body

    assert tuned == plain | fields
    assert not plain.keys() & fields.keys()


def test_no_effort_turns_claudes_thinking_off():
    body = sent("messages", {}, effort="none").body

    assert (body["thinking"], body.get("output_config")) == ({"type": "disabled"}, None)


def test_fields_are_json_or_text_and_may_be_nested_replaced_or_removed():
    fields = [
        "temperature=1",
        "openai/a=temperature=0.5",
        "a.b=false",
        'a.c=["x"]',
        "user=a=b",
        "stream_options=null",
    ]

    request = sent(
        "chat", KEYS, request_fields=fields, headers=["X-Title: Ours", "openai/a=X-Login: Bearer ${OURS}"]
    )

    added = {name: request.body.get(name) for name in ("temperature", "a", "user")}
    assert added == {"temperature": 0.5, "a": {"b": False, "c": ["x"]}, "user": "a=b"}
    assert "stream_options" not in request.body
    assert (request.headers["x-title"], request.headers["x-login"]) == ("Ours", "Bearer key-of-our-own")


def test_secret_values_are_never_shown_and_are_listed_for_redaction():
    fields = [
        "api_key=hunter2-a",
        'login={"password": "hunter2-b"}',
        "note=is sk-for-openai",
        "max_tokens=12345678",
    ]
    options = ModelOptions(["OURS"], fields, ["X-Route: Bearer hunter2-c", "X-Title: postgresql"])

    (model,) = choose_models(["openai/a"], [URL], KEYS, options=options)

    assert [one.shown for one in model.request_fields] == ["${API_KEY}", "${LOGIN}", "12345678", "${NOTE}"]
    assert "hunter2" not in repr(model) + repr(options)
    assert {"hunter2-a", "hunter2-c", "key-of-our-own"} <= set(secrets({}, [model]))
    assert "postgresql" not in secrets({}, [model])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key_variables": ["openai/a=ABSENT"]}, "names ABSENT, which is not set"),
        ({"key_variables": ["openai/a=sk-hunter2"]}, "names a variable, which is not set"),
        ({"key_variables": ["OURS"]}, "would send one key to 127.0.0.1:8000 and 127.0.0.1:9000"),
        ({"key_variables": ["openai/typo=OURS"]}, "'openai/typo', which is not a model of this run"),
        ({"request_fields": ["hunter2"]}, "takes KEY=VALUE"),
        ({"request_fields": ["stream=false"]}, "can't set stream"),
        ({"request_fields": ["a={b: hunter2}"]}, "a is not valid JSON"),
        ({"request_fields": ["seed=1", "seed=2"]}, "gives seed two values"),
        ({"request_fields": ["reasoning.effort=low"]}, "would undo --diag-effort"),
        ({"headers": ["hunter2"]}, "takes 'NAME: VALUE'"),
        ({"headers": ["A: hunter2\nB: c"]}, "one line of ASCII"),
        ({"headers": ["Host: hunter2"]}, "can't set host"),
        ({"headers": ["A: ${ABSENT}"]}, "is read from ABSENT"),
    ],
)
def test_a_bad_option_is_named_and_its_value_is_not_repeated(options, message):
    urls = [f"openai/a={URL}", f"openai/b={OTHER_URL}"]

    with pytest.raises(UsageError, match=message) as caught:
        choose_models(["openai/a", "openai/b"], urls, KEYS, options=ModelOptions(**options))[0].at_effort(
            "high"
        )

    assert "hunter2" not in str(caught.value)
