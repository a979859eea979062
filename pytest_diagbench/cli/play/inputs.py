"""A call's arguments, from the command line, files and standard input. A mistake here costs no step."""

import argparse
import codecs
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from pytest_diagbench.cli.play.client import remark
from pytest_diagbench.errors import UsageError

MOST_MB = 4
STDIN = "-"
SUBMITTED_TEXTS = ("report", "script", "sql", "workload")
_FILE_NAME = re.compile(r"\S+\.(sql|sh|md|txt|json)")


def read_input(path: str) -> str:
    """Return the text in a file, or on standard input for `-`. Its line ends stay as they are."""
    origin, most = "standard input" if path == STDIN else path, MOST_MB << 20
    if path == STDIN and sys.stdin.isatty():
        remark("reading standard input: end with Ctrl-D")
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(most + 1)
        else:
            with Path(path).expanduser().open("rb") as file:
                data = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"can't read {origin}: {error.strerror}") from None
    if len(data) > most:
        raise UsageError(f"{origin} is larger than the limit of {MOST_MB} MiB")
    return _decoded(origin, data)


def _decoded(origin: str, data: bytes) -> str:
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UsageError(f"{origin} is not UTF-8 text")
    if not text.strip():
        raise UsageError(f"{origin} is empty")
    return text


def text_of(typed: str | None, path: str | None, file_option: str = "-f", *, any_text: bool = False) -> str:
    """Return the text that was typed, or else that of the file, or else standard input.

    A file's name in place of its text is refused, unless `any_text` may be meant.
    """
    if typed is not None and path is not None:
        raise UsageError(f"give the text or {file_option} FILE, and not both")
    if typed is None or typed == STDIN:
        return read_input(STDIN if path is None else path)
    if not any_text and (_FILE_NAME.fullmatch(typed) or os.path.isfile(typed)):  # noqa: PTH113
        raise UsageError(f"{typed} is the name of a file; to send its text, write {file_option} {typed}")
    return _decoded("the argument", os.fsencode(typed))


def json_object(text: str) -> dict[str, Any]:
    """Parse a tool's arguments."""
    try:
        # Line breaks inside a string can mean only one thing.
        arguments = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the arguments are not valid JSON: {error}") from None
    if not isinstance(arguments, dict):
        raise UsageError('the arguments must be a JSON object, as in {"name": "value"}')
    return arguments


def submission_of(options: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments of `submit`: those of its JSON, under those of its options."""
    sources = {name: (vars(options)[name], vars(options)[f"{name}_file"]) for name in SUBMITTED_TEXTS}
    sources = {name: source for name, source in sources.items() if source != (None, None)}
    whole = options.text, options.file
    if sum(STDIN in source for source in (whole, *sources.values())) > 1:
        raise UsageError("only one part of a submission can come from standard input")
    parts: dict[str, Any] = {name: text_of(*source, f"--{name}-file") for name, source in sources.items()}
    if (options.script_file or "").lower().endswith(".sql") and "sql" not in parts:
        parts["sql"] = parts.pop("script")
    if options.cause:
        parts["causes"] = [{"code": code, "objects": objects} for code, *objects in options.cause]
    if options.outcome:
        parts["outcome"] = options.outcome
    if whole == (None, None) and parts:
        return parts
    try:
        return json_object(text_of(*whole)) | parts
    except UsageError as error:
        raise UsageError(f"not submitted: {error}. Give --cause CODE [OBJECT...], or JSON") from None
