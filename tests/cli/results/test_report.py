import csv

import pytest
from markdown_it import MarkdownIt

from pytest_diagbench.cli.main import main
from tests.support.commands import DIAGBENCH, run
from tests.support.stored_runs import contents, store_run

FORMATS = ("html", "markdown", "csv")


@pytest.fixture(autouse=True)
def _a_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store_run(tmp_path / "first", "ab")


def test_the_dashboard_goes_into_the_runs_folder(tmp_path):
    assert run(*DIAGBENCH, "report", "first").stdout == "first/index.html\n"
    assert "Leaderboard" in (tmp_path / "first" / "index.html").read_text()


def test_csv_says_which_runs_were_graded_alike(tmp_path, capsys):
    store_run(tmp_path / "judged", "a", options={"judge": "openai/j"}, finished=None)
    assert main(["report", "first", "judged", "--format=csv"]) == 0
    out, err = capsys.readouterr()
    rows = [(row["run"], row["grading_group"]) for row in csv.DictReader(out.splitlines())]
    assert rows == [("first", "1"), ("first", "1"), ("judged", "2")]
    assert "judged is kept apart, since it was graded differently: option judge" in err
    assert "judged is incomplete" in err


def test_markdown_has_a_section_for_each_run(tmp_path, capsys):
    name = "<b>*x* #"
    store_run(tmp_path / name, "", options={"judge": "openai/j"}, finished=None)
    assert main(["report", "first", name, "--format=markdown"]) == 0
    html = MarkdownIt().enable("table").render(capsys.readouterr().out)
    first, second = html.split("<h2>")[1:]
    assert first.startswith("diagbench: first</h2>\n<table>")
    assert second.startswith("diagbench: &lt;b&gt;*x* #</h2>")
    assert all(words in second for words in ("INCOMPLETE", "option judge differs", "no episodes"))


@pytest.mark.parametrize("kind", FORMATS[1:])
def test_an_empty_file_and_our_own_report_are_replaced(tmp_path, kind):
    store_run(tmp_path / "second", "c")
    (tmp_path / "out").touch()
    for name in ("first", "second"):
        assert main(["report", name, "--format", kind, "-o", "out"]) == 0
    text = (tmp_path / "out").read_text()
    assert "second" in text
    assert "first" not in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--format=markdown -o notes", "notes is not a report that diagbench wrote"),
        ("--format=csv -o notes", "notes is not a report that diagbench wrote"),
        ("--format=csv -o first", "first is not a plain file"),
        ("--format=csv -o cut/evaluation_result.json", "a name that a run keeps its results under"),
        ("--format=csv -o notes/below", "can't write to notes/below"),
        ("-o notes", "can't write to notes"),
        ("-o page.html", "give -o a folder in place of page.html"),
        ("cut", "several runs belongs in none of their folders"),
    ],
)
def test_a_wrong_destination_is_refused_and_nothing_changes(tmp_path, capsys, arguments, message):
    (tmp_path / "notes").write_text("## diagbench, in my own words\n")
    (store_run(tmp_path / "cut", "a") / "evaluation_result.json").write_text("")
    before = contents(tmp_path)
    assert main(["report", "first", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 1, "mani', "is cut short"), ('{"scores": []}', "was not written by pytest-diagbench")]
)  # fmt: skip
def test_a_results_file_that_cannot_be_rebuilt_is_named_and_kept(tmp_path, capsys, kind, text, message):
    (tmp_path / "first" / "evaluation_result.json").write_text(text)
    (tmp_path / "first" / "manifest.json").unlink()
    before = contents(tmp_path)
    assert main(["report", "first", "--format", kind]) == 2
    assert f"first/evaluation_result.json {message}" in capsys.readouterr().err
    assert contents(tmp_path) == before
