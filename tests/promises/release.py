"""The release's frozen files, the commands that are run on them, and the comparison with what it wrote."""

import json
import shlex
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from tests.support.commands import run

RELEASE = Path(__file__).parent / "13e11f6"
EXPECTED = RELEASE / "expected"
EXAMPLES = RELEASE / "examples"
PROGRAMS = Path(sys.executable).parent


def command(line, folder, status=0, **options):
    """Run a `pytest` or `diagbench` command in `folder`, and return its standard output."""
    program, *arguments = shlex.split(line)
    return run(PROGRAMS / program, *arguments, cwd=folder, status=status, **options).stdout


def example(name):
    return (EXAMPLES / name).read_text(encoding="utf-8")


def printed_commands(*pages):
    """Return the `pytest` and `diagbench` lines of some pages of the release's docs, or of all, without comments."""
    sections = [section.splitlines() for section in example("commands.sh").split("\n\n")]
    return [
        line.partition("  #")[0].strip()
        for heading, *lines in sections
        for line in lines
        if line.startswith(("pytest ", "diagbench ")) and (not pages or heading.removeprefix("# ") in pages)
    ]


def read_json(path):
    return json.loads(path.read_bytes())


def known_part(new, old):
    """Return `new` without the keys that `old` lacks, at any depth, since a later release may add keys."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: known_part(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [known_part(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_keeps(new, old):
    """Assert that every value in `old` is in the same place in `new`."""
    assert known_part(new, old) == old, f"{known_part(new, old)}\nis not what the release wrote:\n{old}"


def assert_same_results(folder, expected):
    """Assert that the run in `folder` has the options, hashes, verdicts and summary of the file `expected`."""
    new, old = read_json(folder / "evaluation_result.json"), read_json(expected)
    for result in (new, old):
        result["episodes"] = {episode["id"]: episode for episode in result["episodes"]}
        # These depend on the host and the hour.
        for episode in result["episodes"].values():
            del episode["seconds"], episode["backend"]
        for key in ("run", "started", "finished", "versions"):
            del result["manifest"][key]
        del result["manifest"]["options"]["backend"]
    assert set(new["episodes"]) == set(old["episodes"])
    assert_keeps(new, old)


def diagbench(line):
    """Run a `diagbench` command in this process, as its script would, and return its exit status."""
    (script,) = entry_points(group="console_scripts", name="diagbench")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", shlex.split(line))
        try:
            return script.load()()
        except SystemExit as stop:
            return stop.code
