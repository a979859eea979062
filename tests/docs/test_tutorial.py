"""The tutorial, followed from its first page to its last, prints what it shows."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_diagbench.cache.store import Cache
from tests.support.cases import write_files
from tests.support.manual import DOCS, blocks_of, files_of

PAGES = ["first-run", "your-own-agent", "your-own-case", "ci-gate"]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.heavy
def test_each_command_prints_what_the_tutorial_shows(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    # A reader has never proven the tutorial's case, and an earlier run of this test has.
    for proof in Cache.default().root.glob("proofs/*.json"):
        if json.loads(proof.read_bytes())["key"]["case"] == "lost_grant":
            proof.unlink()
    for name in PAGES:
        page = DOCS / "tutorial" / f"{name}.md"
        write_files(tmp_path, files_of(page))
        sessions = blocks_of(page, "console")
        assert sessions, name
        for session in sessions:
            command, _, shown = session.removeprefix("$ ").partition("\n")
            done = subprocess.run(
                command, shell=True, cwd=tmp_path, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
            status = re.search(r"# exits (\d)$", command)
            assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
            # Any line may be the first or the last that is shown. With a warm cache, no notice comes before.
            shown = shown.removeprefix("...\n")
            wanted, got = f"...\n{shown}...", f"start\n{done.stdout}\nend"
            assert doctest.OutputChecker().check_output(wanted, got, LOOSELY), f"{command}\n{done.stdout}"
