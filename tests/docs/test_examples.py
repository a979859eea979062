"""The programs in the guides and on the API page are run by a test."""

import pytest

from tests.promises.release import EXAMPLES, printed_commands
from tests.support.manual import DOCS, blocks_of, files_of


def code_of(text):
    """Return a program without the comment that names its file."""
    return text.partition("\n")[2] if text.startswith("# ") else text


@pytest.mark.parametrize("name", ["guides/own-agents.md", "guides/training.md", "reference/api.md"])
def test_the_examples_are_those_that_the_tests_of_the_promises_run(name):
    """An example that is new or changed needs a test of its own here."""
    page = DOCS / name
    printed = {code_of(text) for text in files_of(page).values()}
    assert printed
    assert printed - {code_of(path.read_text()) for path in EXAMPLES.glob("*.*")} == set()
    assert {line for block in blocks_of(page, "sh") for line in block.splitlines()} <= set(printed_commands())
