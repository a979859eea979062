"""`artifacts:DIR`: grades files that another program wrote."""

import json
from pathlib import Path

from pydantic import ValidationError

from pytest_diagbench.cases.files import decode
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import (
    DIAGNOSIS_FILE,
    REPORT_FILE,
    SCRIPT_FILE,
    WORKLOAD_FILE,
    DiagnosisFile,
    Submission,
)
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import HarnessError


def artifacts(folder: Path) -> Agent:
    """Return an agent that submits the files in `folder`. A missing or malformed one is left out."""

    def agent(brief: Brief, tools: Tools) -> Submission:
        problems = [] if folder.is_dir() else [f"there is no folder {folder}"]

        def read(name: str) -> str:
            try:
                return decode((folder / name).read_bytes())
            except (FileNotFoundError, NotADirectoryError):
                return ""
            except OSError as error:
                raise HarnessError(f"{folder / name}: {error.strerror}") from None
            except UnicodeDecodeError:
                problems.append(f"{folder / name} is not UTF-8 text")
                return ""

        diagnosis = DiagnosisFile(causes=())
        if (text := read(DIAGNOSIS_FILE)).strip():
            try:
                diagnosis = DiagnosisFile.model_validate_json(text)
            except ValidationError as error:
                first = error.errors()[0]
                key = ".".join(map(str, first["loc"]))
                problems.append(f"{folder / DIAGNOSIS_FILE}: {key + ': ' if key else ''}{first['msg']}")
                if all(problem["loc"] == ("outcome",) for problem in error.errors()):
                    diagnosis = DiagnosisFile(causes=json.loads(text)["causes"])
        texts = read(REPORT_FILE), read(SCRIPT_FILE), read(WORKLOAD_FILE)
        submission = Submission(diagnosis.causes, *texts, diagnosis.outcome)
        tools.transcript.ending = "; ".join(problems) or None
        return submission

    return agent
