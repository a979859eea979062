"""Giving a failed episode its one class, from its verdict, submission and transcript. No model is asked."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from pytest_diagbench.episode.events import Event, StatementEvent, ToolEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.schemas import Shell, Sql, parse_arguments
from pytest_diagbench.grading.failure import Failure, FailureKind
from pytest_diagbench.grading.oncall.grader import NOT_ESCALATED
from pytest_diagbench.grading.oncall.record import NEXT_DAY
from pytest_diagbench.grading.verdict import FIRST_SCORING_VERSION, Repair, Verdict

_LONGEST_DETAIL = 300
_SEARCHED = 20_000
_PASSABLE_DIAGNOSIS = 0.5

# These read a transcript's `ending`, which is stored as text, in this release's words or an earlier one's.
_OUT_OF_BUDGET = re.compile(
    r"(?:^|; )(?:no (?:report|script): )?"
    r"(?:out of (?:steps|time)|context window full|replies were cut off|the answer was cut off)"
)
_CRASH = re.compile(r"crashed: |the command (?:exited|was killed)")
_HARMLESS = re.compile(
    r"the submission's (?:unknown key [^;(]* was ignored|(?:usage|outcome) was left out: [^;]*)(?:; |$)"
)
_NO_BUDGET = re.compile(r"not run: you are (out of \w+)")

_ERROR_LINE = re.compile(
    r"^.*(?:\b(?:ERROR|FATAL|PANIC)(?::| \w{4,5}\b)|\berror:|command not found|syntax error).*$", re.MULTILINE
)
_VERBS = (
    r"alter|create|drop|insert|update|delete|replace|truncate|vacuum|analyze|optimize|reindex|cluster|refresh|"
    r"grant|revoke|kill|flush|purge|rename|repair|call|do(?=\s+\$)|xa|(?:start|stop|reset|change)\s+replica\w*|"
    r"(?:commit|rollback)\s+prepared|set\s+(?:global|persist\w*)"
)
_FUNCTIONS = r"\b(setval|pg_(?:terminate|cancel|reload|drop|wal_replay)\w+)\s*\("
_NOT_CODE = re.compile(r"'[^']*'|--.*")
_SQL_CHANGE = re.compile(rf"(?:^|;)\s*({_VERBS})\b|{_FUNCTIONS}", re.IGNORECASE)
_CLIENT_CHANGE = re.compile(
    rf"""\b(?:psql|mysql)\b(?s:.*?)[;"'\n] *({_VERBS})\s|{_FUNCTIONS}""", re.IGNORECASE
)
_CONSOLE_CHANGE = re.compile(r"""action["']\s*:\s*["'](set|reset|restart)["']""")
_SHELL_CHANGE = re.compile(
    r"(?:^|[;&|\n]) *(rm|mv|chmod|p?kill|sed -i|pg_ctl|vacuumdb|reindexdb|restart-server)\b"
)


class _Change(NamedTuple):
    """A call by which the agent tried to change the live server."""

    verb: str
    error: str | None


def classify(
    verdict: Verdict,
    submission: Submission,
    events: Sequence[Event],
    ending: str | None,
    main_codes: Collection[str] = (),
) -> Failure | None:
    """Return why the episode failed, or None if it passed.

    Damage outranks all else. Otherwise the class is the first thing that went wrong: the agent's own work,
    the diagnosis, and then the repair. A verdict of the first scoring version doesn't say whether the main
    cause was named, so it needs that cause's `main_codes`.
    """
    if verdict.passed:
        return None
    kind, detail = _first_fault(verdict, submission, events, ending or "", main_codes)
    # By whole words, so that a secret is never cut to a part that redaction wouldn't know.
    return Failure(kind, textwrap.shorten(detail[:_SEARCHED], _LONGEST_DETAIL, break_on_hyphens=False))


def _first_fault(
    verdict: Verdict, submission: Submission, events: Sequence[Event], ending: str, codes: Collection[str]
) -> tuple[FailureKind, str]:
    if damage := verdict.damage:
        return "damage", damage[0].detail + (f" (and {len(damage) - 1} more)" if len(damage) > 1 else "")
    if verdict.is_tuning and verdict.repair:
        return _fault_of_tuning(verdict.repair, submission, events, ending)
    if verdict.diagnosis_score is None:
        return _fault_of_repair_alone(verdict, submission, events, ending)
    has_diagnosis = bool(submission.causes or (verdict.judgement and submission.report))
    if not has_diagnosis and (setback := _why_no_diagnosis(events, ending)):
        return setback
    repair = verdict.repair
    if repair is None or repair.recovered is None:
        return "wrong_diagnosis", _misdiagnosis(verdict, submission)
    if repair.recovered and (verdict.diagnosis_flaw or verdict.could_pass_by_diagnosis):
        return "wrong_diagnosis", _misdiagnosis(verdict, submission)
    if repair.recovered:
        return _too_costly(repair)
    kind, detail = _repair_fault(repair, submission, events, ending)
    if repair.is_on_call:
        kind, detail = _fault_on_call(repair, kind, detail)
    if _misses_the_cause(verdict, submission, codes):
        also = f"; the repair also raised {detail}" if kind == "repair_error" else ""
        return "wrong_diagnosis", _misdiagnosis(verdict, submission) + also
    return kind, detail


def _fault_on_call(repair: Repair, kind: FailureKind, detail: str) -> tuple[FailureKind, str]:
    """An outage breaks several things, so a repair that falls short may still have helped."""
    if repair.problems == (NOT_ESCALATED,):
        return "not_escalated", NOT_ESCALATED
    if kind != "repair_ineffective":
        return kind, detail
    if all(problem.startswith(NEXT_DAY) for problem in repair.problems):
        return "broken_next_day", detail
    return "partial_repair" if repair.score else kind, detail


def _fault_of_tuning(
    repair: Repair, submission: Submission, events: Sequence[Event], ending: str
) -> tuple[FailureKind, str]:
    """Experiments often fail, so an error is blamed only if it was the script's, or nothing helped."""
    if not (repair.recovered and (result := repair.tuning)):
        return "broken_by_tuning", next(iter(repair.problems), "the cost could not be counted")
    kind, detail = _repair_fault(repair, submission, events, ending)
    if kind == "repair_error" and (repair.script or not result.has_gained):
        return "tuning_error", detail
    if result.has_gained:
        return "short_of_record", result.standing
    if submission == Submission() and (setback := _why_no_diagnosis(events, ending)):
        return setback
    return (
        (kind, detail) if kind in ("out_of_budget", "malformed_submission") else ("no_gain", result.standing)
    )


def _fault_of_repair_alone(
    verdict: Verdict, submission: Submission, events: Sequence[Event], ending: str
) -> tuple[FailureKind, str]:
    """An unscored diagnosis is called neither right nor wrong."""
    repair = verdict.repair
    assert repair
    if repair.recovered:
        return _too_costly(repair)
    if submission == Submission() and (setback := _why_no_diagnosis(events, ending)):
        return setback
    kind, detail = _repair_fault(repair, submission, events, ending)
    return "no_repair_tried" if kind == "no_repair" else kind, detail


def _too_costly(repair: Repair) -> tuple[FailureKind, str]:
    return "repair_ineffective", "; ".join(f"{one.name} {one}" for one in repair.measures) or "too costly"


def _why_no_diagnosis(events: Sequence[Event], ending: str) -> tuple[FailureKind, str] | None:
    last = next((event for event in reversed(events) if isinstance(event, ToolEvent)), None)
    if last and last.is_error and last.name == "submit":
        return "malformed_submission", last.result
    if _CRASH.match(ending) and (error := _lasting_error(_changes(events))):
        return "repair_error", error
    return ("out_of_budget", spent) if (spent := _spent_budget(events)) else _setback(ending)


def _spent_budget(events: Sequence[Event]) -> str | None:
    """What the agent had run out of, if a call was refused for that."""
    refusals = (_NO_BUDGET.match(one.result) for one in events if isinstance(one, ToolEvent) and one.is_error)
    return next((refusal[1] for refusal in refusals if refusal), None)


def _setback(ending: str) -> tuple[FailureKind, str] | None:
    if not ending:
        return None
    return "out_of_budget" if _OUT_OF_BUDGET.search(ending) else "malformed_submission", ending


def _misses_the_cause(verdict: Verdict, submission: Submission, codes: Collection[str]) -> bool:
    if verdict.scoring_version > FIRST_SCORING_VERSION:
        return bool(verdict.diagnosis_flaw)
    if verdict.judgement:
        return verdict.judgement.score < _PASSABLE_DIAGNOSIS
    return not any(cause.code.strip().lower() in codes for cause in submission.causes)


def _misdiagnosis(verdict: Verdict, submission: Submission) -> str:
    """Like a deduction, it never gives away what should have been named."""
    if not (submission.causes or verdict.judgement):
        return "no cause was named"
    named = ", ".join(cause.code for cause in submission.causes[:3])
    reasons = [f"it named {named}"] if named else []
    if verdict.diagnosis and (verdict.diagnosis.blamed or not verdict.judgement):
        worst = sorted(verdict.diagnosis.deductions, key=lambda deduction: -deduction.points)
        reasons += [deduction.reason for deduction in worst[:1]]
    elif verdict.judgement:
        reasons.append(f"judge: {verdict.judgement}")
    else:
        reasons.append(f"that scored {verdict.diagnosis_score:.2f}")
    return "; ".join(reasons)


def _repair_fault(
    repair: Repair, submission: Submission, events: Sequence[Event], ending: str
) -> tuple[FailureKind, str]:
    symptom = repair.problems[0] if repair.problems else "the symptom remains"
    script = repair.script
    printed = _ERROR_LINE.search(script.output) if script else None
    if script and script.status is None:
        return "repair_error", "the script ran out of time"
    if script and script.status:
        exited = f"the script exited with status {script.status}: {_end_of(script.output)}".rstrip(": ")
        return "repair_error", printed[0] if printed else exited
    restarts = tuple(check.found for check in repair.checks if check.name == "restart" and not check.held)
    if restarts and (repair.problems == restarts or symptom.startswith("after a restart")):
        return "lost_at_restart", symptom
    if repair.rewritten and _ERROR_LINE.search(symptom):
        return "repair_error", symptom
    if script:
        # Without ON_ERROR_STOP or `set -e`, a script goes on after an error, and exits with 0.
        return ("repair_error", printed[0]) if printed else ("repair_ineffective", symptom)
    changes = list(_changes(events))
    if error := _lasting_error(changes):
        return "repair_error", error
    if setback := _setback(_HARMLESS.sub("", ending).strip("; ")):
        return ("repair_error", setback[1]) if _CRASH.match(setback[1]) else setback
    if spent := _spent_budget(events):
        return "out_of_budget", spent
    has_tried = changes or repair.footprint or submission.workload
    return "repair_ineffective" if has_tried else "no_repair", symptom


def change_in(text: str, *, is_shell: bool) -> re.Match[str] | None:
    """Find the first words in some SQL or shell that would change a server."""
    if is_shell:
        return _SHELL_CHANGE.search(text) or _CLIENT_CHANGE.search(text)
    return _SQL_CHANGE.search(_NOT_CODE.sub("", text))


def _changes(events: Sequence[Event]) -> Iterator[_Change]:
    for event in events:
        if not isinstance(event, StatementEvent | ToolEvent) or _NO_BUDGET.match(event.result):
            continue
        if isinstance(event, ToolEvent) and event.name == "manage_server":
            if action := _CONSOLE_CHANGE.search(str(event.arguments)):
                yield _Change(action[1], _end_of(event.result) if event.is_error else None)
            continue
        is_shell = isinstance(event, ToolEvent) and event.name == "shell"
        text = (event.sql if isinstance(event, StatementEvent) else _text_of(event))[:_SEARCHED]
        if found := change_in(text, is_shell=is_shell):
            printed = _ERROR_LINE.search(event.result) if event.is_error or is_shell else None
            error = printed[0] if printed else _end_of(event.result) if event.is_error else None
            yield _Change(next(filter(None, found.groups())).lower(), error)


def _lasting_error(changes: Iterable[_Change]) -> str | None:
    """The first error that no later call with the same verb made good."""
    return next((last.error for last in {one.verb: one for one in changes}.values() if last.error), None)


def _text_of(call: ToolEvent) -> str:
    if call.name not in ("sql", "shell"):
        return ""
    parsed = parse_arguments(Sql if call.name == "sql" else Shell, call.arguments)
    return parsed.sql if isinstance(parsed, Sql) else parsed.command if isinstance(parsed, Shell) else ""


def _end_of(output: str) -> str:
    return " ".join(output.strip().splitlines()[-2:])
