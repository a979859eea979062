"""The command that an episode's page shows. Its cases are malformed, so that no server is needed."""

import html
import re
import shlex

from pytest_diagbench.results.dashboard import write_dashboard
from tests.support.cases import write_files
from tests.support.runs import collected
from tests.support.sites import Site


def command_of(site, case):
    (number,) = [
        number
        for number, row in enumerate(site.listed)
        if (row["case"], row["tier"], row["variant"]) == (case, "none", "seed 1, try 2")
        and row["agent"] != "noop"
    ]
    return shlex.split(
        html.unescape(re.search(r"(?s)<pre.*?>(.*?)</pre>", site.episode(number).section("rerun").source)[1])
    )


def test_it_selects_that_one_episode_whether_it_was_stored_or_is_rebuilt(pytester):
    write_files(pytester.path, {f"cases/{name}/case.yaml": "ticket: 1" for name in ("it's", "it's-2")})
    write_files(pytester.path, {"a or b/it's/diagnosis.json": "{}"})
    pytester.makeini("[pytest]\ndiag_repeat = 2\ndiag_seeds = 0-1\ndiag_out = out\ndiag_max_steps = 7")
    agents = ("--agent=noop", "--agent=artifacts:a or b")
    pytester.runpytest("cases", *agents, "--tier=none", "--tier=full", "--diag-task=rca")
    out, wanted = pytester.path / "out", ["it's-artifacts:a or b-none-seed1"]

    program, *stored = command_of(Site(out / "index.html"), "it's")
    assert program == "pytest"
    pytester.runpytest(*stored)
    (again,) = pytester.path.glob("reports/*/index.html")
    assert [row["key"] for row in Site(again).listed] == ["it_s-artifacts_a_or_b-none-seed1"]
    assert "max steps 7" in Site(again).page.text

    for detail in out.glob("*/score_detail.json"):
        detail.write_text(detail.read_text().replace('"rerun"', '"unknown"'))
    _, *rebuilt = command_of(Site(write_dashboard([out], out)), "it's")
    assert {"-k", "--diag-max-steps=7", "--diag-task=rca"} <= set(rebuilt)
    assert collected(pytester.runpytest(*rebuilt, "--co", "-q")) == wanted
