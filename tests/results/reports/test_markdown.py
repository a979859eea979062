from markdown_it import MarkdownIt

from pytest_diagbench.results.reports.markdown import markdown
from pytest_diagbench.results.store.reading import read_run
from tests.support.stored_runs import store_run

MARKUP = "``` | <img src=x> [a](b) *c* \\"


def test_what_an_agent_wrote_stays_text(tmp_path):
    run = read_run(store_run(tmp_path / "r", "a", model=MARKUP, episode={"passed": False, "reason": MARKUP}))
    tokens = MarkdownIt().enable("table").parse(markdown(run, ["note\n```\n# heading"]))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert MARKUP in [child.content for child in inline]
    remarks, failures = [token.content for token in tokens if token.type == "fence"]
    assert "# heading" in remarks
    assert MARKUP in failures


def test_a_long_list_of_failures_is_cut(tmp_path):
    run = read_run(store_run(tmp_path / "r", "a", episode={"passed": False}))
    text = markdown(run.model_copy(update={"episodes": run.episodes * 300}))
    assert "300 of 300, of which the first 200 are listed" in text
    assert text.count("FAIL") == 200
