"""The manual's lists and figures are those of the code and the corpus."""

import inspect
import re
from collections import Counter

import pytest
import yaml

import pytest_diagbench
from pytest_diagbench.cli.main import main
from pytest_diagbench.plugin import fixtures
from tests.support.manual import DOCS, ROOT

API = DOCS / "reference/api.md"
CORPUS = DOCS / "reference/corpus.md"


def sections_of(page):
    """The text under each heading of the third level."""
    return dict(re.findall(r"^### `?(\w+)`?\n(.*?)(?=^##|\Z)", page.read_text(), re.DOTALL | re.MULTILINE))


def names_in(section, heading):
    """The names in the first column of the section's table with that heading."""
    table = section.partition(f"| {heading} |")[2].partition("\n\n")[0]
    return {
        name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)[^`]*`", row.split(" | ")[0])
    }


def test_the_api_page_has_a_section_for_every_public_name():
    assert set(pytest_diagbench.__all__) - set(sections_of(API)) == set()


@pytest.mark.parametrize("name", pytest_diagbench.__all__)
def test_the_members_on_the_api_page_exist(name):
    public = getattr(pytest_diagbench, name)
    declared = {member for base in public.__mro__ for member in inspect.get_annotations(base)}
    assigned = re.findall(r"self\.(\w+)(?::.*)? = ", inspect.getsource(public))
    assert names_in(sections_of(API)[name], "Member") - {*dir(public), *declared, *assigned} == set()


def test_the_api_page_lists_every_fixture():
    defined = {name for name in vars(fixtures) if name.startswith("diag_")}
    assert names_in(sections_of(API)["Fixtures"], "Fixture") == defined


def test_the_command_line_page_lists_every_option_and_command(pytestconfig, capsys):
    page = (DOCS / "reference/command-line.md").read_text()
    options = {name.removeprefix("diag_") for name in vars(pytestconfig.option) if name.startswith("diag_")}
    listed = re.findall(r"^\| `--(?:diag-)?([\w-]+)`", page, re.MULTILINE)
    assert {name.replace("-", "_") for name in listed} == options
    with pytest.raises(SystemExit):
        main(["--help"])
    commands = set(re.findall(r"^    (\w+)", capsys.readouterr().out, re.MULTILINE))
    assert names_in(page.replace("`diagbench ", "`"), "Command") == commands


def test_the_tables_of_the_corpus_are_up_to_date(capsys):
    main(["stats", "--markdown"])
    assert CORPUS.read_text().partition("-->\n\n")[2] == capsys.readouterr().out, "run `make corpus-page`"


@pytest.mark.parametrize("page", [ROOT / "README.md", CORPUS], ids=lambda page: page.name)
def test_the_counts_of_cases_in_prose_are_those_of_the_tables(page):
    rows = {
        "cases": "cases",
        "samples": "repair",
        "incidents": "rca",
        "have nothing to repair": "nothing to change",
    }
    counts = {
        (re.search(rf"\| {row} \|[ |]* \d+ \| \d+ \| (\d+) \|", CORPUS.read_text())[1], words)
        for words, row in rows.items()
    }
    assert set(re.findall(rf"(\d+) ({'|'.join(rows)})", " ".join(page.read_text().split()))) == counts


def test_the_size_of_the_knowledge_base_is_as_stated():
    files = (ROOT / "pytest_diagbench/agents").glob("**/entries/*.yaml")
    by_category = [yaml.safe_load(file.read_bytes())["entries"] for file in files]
    entries = [entry for category in by_category for entry in category]
    engines = Counter(engine for entry in entries for engine in entry["sql"])
    assert (
        f"There are {len(entries)} entries, {engines['postgres']} of which apply to PostgreSQL 16 and {engines['mysql']} to MySQL 8.4. "
        f"They cover all {len(by_category)} categories on each engine, and all {len({entry['code'] for entry in entries})} cause codes."
    ) in " ".join((DOCS / "reference/published-methods.md").read_text().split())
