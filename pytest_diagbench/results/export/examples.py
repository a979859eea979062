"""Stored episodes as training examples: the conversation, its tools and its reward."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pytest_diagbench.engines import NAMES, get_engine
from pytest_diagbench.episode.submission import (
    DIAGNOSIS_FILE,
    REPORT_FILE,
    SCRIPT_FILE,
    SQL_FILE,
    WORKLOAD_FILE,
)
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE, TRANSCRIPT_FORMAT
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.verdict import reward_of
from pytest_diagbench.results.export.chat import Chat, Event
from pytest_diagbench.results.export.relayed_chat import RelayedChat
from pytest_diagbench.results.export.statements import as_tool_events
from pytest_diagbench.results.store.matching import scoring_conflict
from pytest_diagbench.results.store.reading import read_episode, read_run
from pytest_diagbench.results.store.record import EpisodeRecord, RunRecord, ScoreDetail

EXPORT_FORMAT = 1
_PROMPT_FILE = "prompt.md"
_KEPT_FIELDS = {
    *("id", "case", "case_hash", "engine", "task", "agent", "model", "tier", "seed", "repeat"),
    *("status", "reason", "ending", "passed", "diagnosis_score", "recovery_score", "recovered", "damage"),
    *("tokens", "cost", "unproven", "score", "footprint", "attempts", "outcome", "false_claim"),
    *("effort", "label", "agent_options", "request_fields"),
}
# A transcript of release 0.1.0 doesn't hold its tools, and today's are not the ones that its agent had.
_FIRST_TOOLS = Path(__file__).with_name("first_tools.json")


class Export:
    """The episodes of some runs, as training examples."""

    def __init__(self, folders: Sequence[Path], *, unscored: bool = False) -> None:
        """Every run is read now, so that a wrong folder is found before a line is written."""
        distinct = {folder.resolve(): folder for folder in folders}.values()
        self._runs = [(folder, read_run(folder)) for folder in distinct]
        if conflict := scoring_conflict({folder: run.manifest for folder, run in self._runs}):
            raise UsageError(f"these runs' rewards don't compare, so export them apart: {conflict}")
        self._unscored = unscored
        statuses = [episode.status for _, run in self._runs for episode in run.episodes]
        self.left_out = 0 if unscored else len(statuses) - statuses.count("scored")
        self.count = len(statuses) - self.left_out

    def lines(self) -> Iterator[str]:
        """Yield each example as a line of JSON."""
        for folder, run in self._runs:
            for record in run.episodes:
                if self._unscored or record.status == "scored":
                    yield json.dumps(_example(folder, run, record)) + "\n"


def _example(folder: Path, run: RunRecord, record: EpisodeRecord) -> dict[str, Any]:
    detail, files = read_episode(folder, record)
    scored, version = record.status == "scored", run.manifest.scoring_version
    conversation: dict[str, Any] = {"messages": [], "message_details": [], "tools": []}
    if scored or TRANSCRIPT_FILE in files:
        conversation = _conversation(folder / str(record.folder), detail, files)
    return {
        "format": EXPORT_FORMAT,
        "run": run.manifest.run,
        **record.model_dump(mode="json", include=_KEPT_FIELDS),
        **(record.model_dump(mode="json", include={"gain", "tuning"}) if record.is_tuning else {}),
        "judge": run.manifest.options.get("judge"),
        "scoring_version": version,
        "reward": reward_of(record.score or 0.0, bool(record.damage), version) if scored else None,
        "broken": not scored,
        **conversation,
    }


def _conversation(folder: Path, detail: ScoreDetail, files: Mapping[str, str]) -> dict[str, Any]:
    for name in (_PROMPT_FILE, TRANSCRIPT_FILE, *(detail.grounds.submitted if detail.grounds else ())):
        if name not in files:
            raise UsageError(f"{folder / name} is missing; copy the run's whole folder")
    transcript = _object(folder / TRANSCRIPT_FILE, files[TRANSCRIPT_FILE])
    events = _events(folder / TRANSCRIPT_FILE, transcript)
    if detail.episode.engine in NAMES:
        events = list(as_tool_events(events, get_engine(detail.episode.engine)))
    is_relayed = any(event.get("kind") == "model" and event.get("relayed") for event in events)
    chat = (RelayedChat if is_relayed else Chat)(files[_PROMPT_FILE], events)
    if "response.txt" in files and all(event.get("kind") != "tool" for event in events):
        return _written(chat, [])
    live = detail.episode.is_live
    submitted = any(
        e.get("kind") == "tool" and e.get("name") == "submit" and not e.get("is_error") for e in events
    )
    if not submitted and (arguments := _submission(folder, files, live=live)):
        chat.submit({k: v for k, v in arguments.items() if k != "causes" or not detail.episode.is_tuning})
    if not isinstance(tools := transcript.get("tools"), list):
        groups = json.loads(_FIRST_TOOLS.read_bytes())
        has_telemetry = any(name.startswith(TELEMETRY_FOLDER) for name in files)
        tools = (
            groups["server"] * live
            + groups["telemetry"] * has_telemetry
            + groups["repair" if live else "rca"]
        )
    return _written(chat, chat.offered(tools))


def _written(chat: Chat, tools: list[dict[str, Any]]) -> dict[str, Any]:
    messages, details = zip(*chat.spoken(), strict=True)
    return {"messages": messages, "message_details": details, "tools": tools}


def _events(path: Path, stored: Mapping[str, Any]) -> list[Event]:
    if isinstance(version := stored.get("format"), int) and version > TRANSCRIPT_FORMAT:
        raise UsageError(f"{path} has format {version}, and this version reads {TRANSCRIPT_FORMAT}; upgrade")
    events = stored.get("events")
    if not isinstance(events, list) or not all(isinstance(event, dict) for event in events):
        raise UsageError(f"{path} is not as pytest-diagbench writes it: it has no list of events")
    return events


def _submission(folder: Path, files: Mapping[str, str], *, live: bool) -> dict[str, Any] | None:
    """What an agent returned or wrote to a file, as the arguments of `submit`."""
    diagnosis = _object(folder / DIAGNOSIS_FILE, files.get(DIAGNOSIS_FILE, "{}"))
    causes = diagnosis.get("causes", [])
    names = {"report": REPORT_FILE} | (
        {"script": SCRIPT_FILE, "sql": SQL_FILE, "workload": WORKLOAD_FILE} if live else {}
    )
    texts = {key: files[name] for key, name in names.items() if name in files}
    texts |= {"outcome": diagnosis["outcome"]} if "outcome" in diagnosis else {}
    return {"causes": causes, **texts} if causes or texts else None


def _object(path: Path, text: str) -> dict[str, Any]:
    try:
        # Python writes NaN where an agent recorded one, and no other reader of JSON takes that.
        data = json.loads(text, parse_constant=lambda constant: None)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is cut short or is not JSON ({error}); copy the run again") from None
    if not isinstance(data, dict):
        raise UsageError(f"{path} is not as pytest-diagbench writes it: it holds no object")
    return data
