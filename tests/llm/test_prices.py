import pytest

from pytest_diagbench.episode.events import ModelEvent
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.models import Model

TOKENS = {"input_tokens": 1000, "cached_input_tokens": 500, "cache_write_tokens": 100, "output_tokens": 10}
OURS = Model("openai", "ours", "http://127.0.0.1:1/v1")


def reply(tokens=TOKENS, **fields):
    return ModelEvent("", tokens, **fields)


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "prices.yaml").write_text(text)
        return Prices.load(tmp_path / "prices.yaml")

    return load


@pytest.fixture
def prices(load):
    return load("format: 1\nmodels:\n  openai/ours: {input: 2, output: 10}\n")


def test_the_built_in_table_prices_each_kind_of_token():
    cost = Prices.load(None).of_replies([reply()], Model("anthropic", "claude-sonnet-4-5"))
    assert cost == pytest.approx((400 * 3 + 500 * 0.3 + 100 * 3.75 + 10 * 15) / 1e6)


@pytest.mark.parametrize(
    "model", [Model("openai", "unheard-of"), Model("openai", "gpt-4o", OURS.base_url), None]
)
def test_an_unknown_model_or_a_known_name_on_another_server_has_no_price(model):
    assert Prices.load(None).of_replies([reply()], model) is None


def test_the_users_price_outranks_the_table(load):
    prices = load(
        "format: 1\nmodels: {openai/gpt-4o: {input: 4, output: 20, cached_input: 0, cache_write: 5}}"
    )
    assert prices.of_replies([reply()], Model("openai", "gpt-4o")) == (400 * 4 + 100 * 5 + 10 * 20) / 1e6


def test_cached_tokens_cost_as_much_as_others_unless_they_have_a_price(prices):
    assert prices.of_replies([reply(), reply()], OURS) == 2 * (1000 * 2 + 10 * 10) / 1e6


def test_a_reply_may_name_its_dollars_or_its_model(prices):
    assert prices.of_replies([reply({}, dollars=0.5), reply(model="openai/ours")], None) == 0.5021


@pytest.mark.parametrize(
    "event",
    [
        reply({"input_tokens": 0, "output_tokens": 0}),
        reply({"input_tokens": -5}),
        reply({"input_tokens": 1, "cached_input_tokens": 2}),
        reply(dollars=-1),
        reply(dollars=float("nan")),
        reply(dollars="free"),
    ],
)
def test_counts_that_are_missing_or_senseless_make_the_cost_unknown(prices, event):
    assert prices.of_replies([event], OURS) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("models: {}", "format: this key is required"),
        ("format: 2\nmodels: {}", "prices.yaml:1: format"),
        ("format: 1\nmodels:\n  openai/a: {input: 1}", "prices.yaml:3: .*output: this key is required"),
        ("format: 1\nmodels:\n  openai/a: {input: -1, output: 1}", "greater than or equal to 0"),
        ("format: 1\nmodels:\n  openai/a: {input: 1, output: 1, cached: 0}", "cached: unknown key"),
        ("format: 1\nmodels:\n  gpt: {input: 1, output: 1}", "write gpt as openai/NAME"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(load, text, expected):
    with pytest.raises(UsageError, match=expected):
        load(text)
