"""Redacting what this process and its children print and log, as it is written."""

import codecs
import logging
import os
import select
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

Redact = Callable[[str], str]

_CHUNK = 1 << 16
_PAUSE_SECONDS = 0.05
_DRAINING_SECONDS = 1


@contextmanager
def redacted_logging(redact: Redact) -> Iterator[None]:
    """Redact each log record and its traceback as it is made, and so for every handler."""
    make = logging.getLogRecordFactory()

    def make_redacted(*args: Any, **options: Any) -> logging.LogRecord:
        record = make(*args, **options)
        with suppress(Exception):  # A message that can't be formatted is its handler's to report.
            if (clean := redact(message := record.getMessage())) != message:
                record.msg, record.args = clean, ()
            if record.exc_info:
                record.exc_text = redact(logging.Formatter().formatException(record.exc_info))
        return record

    logging.setLogRecordFactory(make_redacted)
    try:
        yield
    finally:
        logging.setLogRecordFactory(make)


@contextmanager
def redacted_printing(redact: Redact) -> Iterator[None]:
    """Redact the standard output and error of this process and of those that it starts in the block."""
    with ExitStack() as stack:
        for descriptor, stream in ((1, sys.__stdout__), (2, sys.__stderr__)):
            if stream:
                stream.flush()
                stack.enter_context(redacted_descriptor(descriptor, redact))
                stack.callback(stream.flush)
        yield


@contextmanager
def redacted_descriptor(descriptor: int, redact: Redact) -> Iterator[None]:
    """Pass all that is written to `descriptor` through `redact`, also by children that outlive the block."""
    original, (reading, writing) = os.dup(descriptor), os.pipe()
    copier = threading.Thread(target=_copy, args=(reading, os.dup(original), redact), daemon=True)
    copier.start()
    os.dup2(writing, descriptor)
    os.close(writing)
    try:
        yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)
        copier.join(_DRAINING_SECONDS)


def _copy(source: int, target: int, redact: Redact) -> None:
    """Copy whole lines, so that no secret is split, and the rest, such as a prompt, once nothing follows."""
    decoder, held = codecs.getincrementaldecoder("utf-8")("surrogateescape"), ""
    with suppress(OSError), open(source, "rb", buffering=0) as pipe, open(target, "wb") as out:
        while chunk := pipe.read(_CHUNK):
            ready, held = held + decoder.decode(chunk), ""
            if len(ready) < 4 * _CHUNK and ready[-1:] != "\n" and _has_more(source):
                lines, newline, held = ready.rpartition("\n")
                ready = lines + newline
            out.write(redact(ready).encode(errors="surrogateescape"))
            out.flush()
        out.write(redact(held).encode(errors="surrogateescape"))


def _has_more(descriptor: int) -> bool:
    waiting = select.poll()
    waiting.register(descriptor, select.POLLIN)
    return bool(waiting.poll(1000 * _PAUSE_SECONDS))
