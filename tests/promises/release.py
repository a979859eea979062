"""The release's frozen files, the commands that are run on them, and the comparison with what it wrote."""

import json
import shlex
import sys
from pathlib import Path

from tests.support.commands import run

RELEASE = Path(__file__).parent / "13e11f6"
EXPECTED = RELEASE / "expected"
PROGRAMS = Path(sys.executable).parent


def command(line, folder, status=0):
    """Run a `pytest` or `diagbench` command in `folder`, and return its standard output."""
    program, *arguments = shlex.split(line)
    return run(PROGRAMS / program, *arguments, cwd=folder, status=status).stdout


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
