"""Scripted models that write cases, and the commands that put them to work."""

import json
import re
import sys
from contextlib import contextmanager

import yaml

from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files
from tests.support.commands import run
from tests.support.endpoint import Call, Endpoint
from tests.support.runs import episodes_of

REQUEST = "Booking a seat hangs."
BAD_WORKLOAD = "SELECT prize FROM seats;"
# What each engine says of that.
NO_SUCH_COLUMN = {"postgres": 'column "prize" does not exist', "mysql": "Unknown column 'prize'"}


def seat_files(engine, /, **spec):
    """A whole case, as a model would hand it in: without the keys that a pipeline adds."""
    files = blocked_case_files(engine) | {"wrong_fixes/look.sql": "SELECT 1;"}
    own = {key: value for key, value in files["case.yaml"].items() if key not in ("format", "engine")}
    return files | {"case.yaml": own | spec}


def hand_in(files, tool="submit", **more):
    texts = {n: c if isinstance(c, str) else yaml.safe_dump(c, sort_keys=False) for n, c in files.items()}
    return Call(tool, {"files": [{"name": name, "content": text} for name, text in texts.items()], **more})


def measure(files, **more):
    return hand_in(files, "measure", **more)


def stage_of(request):
    """The stage of `diagbench synth` that a request is for, or None for another command's."""
    found = re.search(r"Your stage: the (\w+)", request.prompt)
    return found and found[1]


@contextmanager
def served(script, model="openai/writer"):
    """The endpoint, and the options that reach it."""
    with Endpoint(script) as endpoint:
        yield endpoint, [f"--model={model}", f"--base-url={endpoint.url}"]


@contextmanager
def corrected(attempts, model="openai/writer"):
    """Serve a model that makes each of `attempts` in turn: a list, or one for each stage of `synth`.

    An attempt is a call, and what its result must say before the next is made. The last has None there.
    An accepted attempt ends the conversation with no result to look at, so the block fails at its end
    unless every attempt was made.
    """
    stages = attempts if isinstance(attempts, dict) else {None: attempts}
    made = dict.fromkeys(stages, 0)

    def script(request):
        stage = stage_of(request)
        for result, (_, expected) in zip(request.results, stages[stage], strict=False):
            assert expected is not None and expected in result.text, result.text
        made[stage] = len(request.results) + 1
        return stages[stage][len(request.results)][0]

    with served(script, model) as reached:
        yield reached
    for stage, planned in stages.items():
        assert made[stage] == len(planned), (
            f"only {made[stage]} of {len(planned)} attempts were made: {stage=}"
        )


def diagbench(capsys, *arguments, status=0):
    """All that it printed."""
    returned = main(list(map(str, arguments)))
    printed = "".join(capsys.readouterr())
    assert returned == status, printed
    return printed


def cases_in(folder):
    return sorted(path.parent for path in folder.glob("*/case.yaml"))


def provenance(folder):
    return json.loads((folder / "provenance.json").read_text())


def assert_oracle_passes(here, folder):
    """On its one case, and so on none of the drafts."""
    run(sys.executable, "-m", "pytest", folder, "--agent=oracle", "--tier=none", cwd=here)
    assert [(episode["passed"], episode["recovered"]) for episode in episodes_of(here).values()] == [
        (True, True)
    ]


def write_prices(path):
    """A scripted reply then costs a dollar."""
    path.write_text("format: 1\nmodels:\n  openai/writer: {input: 10000, output: 0}\n")
    return f"--prices={path}"
