"""`artifacts:DIR`: grades files that another program wrote."""

import codecs
from dataclasses import replace
from pathlib import Path

from pytest_diagbench.cases.files import decode, suggest
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import (
    DIAGNOSIS_FILE,
    REPORT_FILE,
    SCRIPT_FILE,
    SQL_FILE,
    WORKLOAD_FILE,
    Submission,
)
from pytest_diagbench.episode.submission_parser import LARGEST_SUBMISSION, accept_json, note
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.grading.oncall.timeline import TIMELINE_FILE

_FILES = (DIAGNOSIS_FILE, REPORT_FILE, SCRIPT_FILE, WORKLOAD_FILE, SQL_FILE)
# An episode's folder in a run can be graded again as it is.
_OF_A_RUN = {
    *("prompt.md", "response.txt", "telemetry", TIMELINE_FILE),
    *("transcript.json", "judge_transcript.json", "score_detail.json"),
}
_MOST_NAMED = 5


def artifacts(folder: Path) -> Agent:
    """Return an agent that submits the files in `folder`. What it can't use is named in the ending."""

    def agent(brief: Brief, tools: Tools) -> Submission:
        try:
            return _read_folder(folder, tools.transcript)
        except OSError as error:
            raise HarnessError(f"{error.filename or folder}: {error.strerror}") from None

    return agent


def _read_folder(folder: Path, transcript: Transcript) -> Submission:
    if not folder.is_dir():
        near = suggest(folder.name, [path.name for path in folder.parent.iterdir() if path.is_dir()])
        note(transcript, f"there is no folder {folder}{near}")
        return Submission()
    names = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    if unknown := [name for name in names if name not in (*_FILES, *_OF_A_RUN)]:
        listed = [name + _meant(name) for name in unknown[:_MOST_NAMED]]
        listed += [f"and {len(unknown) - _MOST_NAMED:,} more"] if unknown[_MOST_NAMED:] else []
        note(transcript, f"ignored as unknown in {folder}: {', '.join(listed)}")
    data = {name: _read(folder / name, transcript) if name in names else b"" for name in _FILES}
    diagnosis, report, workload, sql = (
        _text(folder / name, data[name], transcript)
        for name in (DIAGNOSIS_FILE, REPORT_FILE, WORKLOAD_FILE, SQL_FILE)
    )
    keys = ("causes", "outcome")
    claims = accept_json(diagnosis, transcript, DIAGNOSIS_FILE, keys) if diagnosis.strip() else None
    script = _script(folder / SCRIPT_FILE, data[SCRIPT_FILE], transcript)
    return replace(claims or Submission(), report=report, script=script, workload=workload, sql=sql)


def _meant(name: str) -> str:
    """A suffix tells most of the files apart."""
    alike = [known for known in _FILES if Path(known).suffix == Path(name).suffix.lower()]
    return f" (did you mean {' or '.join(alike)}?)" if alike else suggest(name, _FILES)


def _read(path: Path, transcript: Transcript) -> bytes:
    if not (path.is_file() or path.is_dir()):  # A pipe may never end, and a link may lead nowhere.
        note(transcript, f"{path} is not a regular file")
    elif (size := path.stat().st_size) > LARGEST_SUBMISSION:
        limit = LARGEST_SUBMISSION >> 20
        note(transcript, f"{path} was left out: it has {size / 2**20:,.1f} MiB, and the limit is {limit} MiB")
    else:
        return path.read_bytes()
    return b""


def _text(path: Path, data: bytes, transcript: Transcript) -> str:
    try:
        return decode(data)
    except UnicodeDecodeError:
        note(transcript, f"{path} is not UTF-8 text")
        return ""


def _script(path: Path, data: bytes, transcript: Transcript) -> str:
    """Return a script that has bash run exactly `data`, and that can be stored as UTF-8."""
    first_line = data.partition(b"\n")[0]
    if b"\0" in first_line:
        note(transcript, f"{path} is binary or UTF-16, which bash can't run: save it as UTF-8")
        return ""
    if data.startswith(codecs.BOM_UTF8):
        note(transcript, f"{path} begins with a byte-order mark, which bash takes for part of a command")
    if data.count(b"\r\n") == data.count(b"\n") > 0:
        note(transcript, f"{path} has Windows line ends, which bash takes for part of each line")
    readable = data.decode(errors="replace")
    if readable.encode() == data or not Submission(script=readable).has_script:
        return readable
    quoted = data.replace(b"\\", b"\\\\").replace(b"'", b"\\'").decode(errors="backslashreplace")
    return f"eval $'{quoted}'\n"
