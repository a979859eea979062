"""Finding out, before any server starts, that the command of `cmd:` can't run."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, takewhile
from pathlib import Path

from pytest_diagbench.errors import UsageError

SHELL = ("/bin/sh", "-c")
_SHELL_SYNTAX = frozenset("$`*?[{()<>|&;#")
# Most exit with 1 or 2 when their script is missing, which would be graded as the agent's own failure.
_INTERPRETER = re.compile(r"(python|pypy|node|ruby|perl|php|lua|bash|dash|zsh|sh|Rscript|julia)[\d.]*")


def check_command(line: str, here: Path) -> None:
    """Raise `UsageError` if the shell can't read the line, or if the program or script it starts is missing.

    Only the words before its first expansion or operator are looked at. The rest is left to the shell.
    """
    origin = f"--agent=cmd:{line}"
    if not line.strip():
        raise UsageError(f"{origin} names no command; write one, as in --agent='cmd:node agent.js'")
    parsed = subprocess.run([SHELL[0], "-n", "-c", line], capture_output=True, text=True, errors="replace")
    if parsed.returncode:
        raise UsageError(f"{origin}: the shell can't read this: {' '.join(parsed.stderr.split())}")
    program, script = _program_and_script(line)
    if program and program == next(_leading_words(line)):  # An assignment before it may change the PATH.
        _check_program(program, here, origin)
    if script and not (path := here / Path(script).expanduser()).exists():
        raise UsageError(f"{origin}: there is no file {path}")


def own_files(line: str, here: Path) -> list[Path]:
    """Return the program and the script that the line starts with, where it gives their paths."""
    program, script = _program_and_script(line)
    return [here / Path(word).expanduser() for word in (program * ("/" in program), script) if word]


def _program_and_script(line: str) -> tuple[str, str]:
    program, script, *_ = *dropwhile(lambda word: "=" in word, _leading_words(line)), "", ""
    is_script = _INTERPRETER.fullmatch(Path(program).name) and script[:1] != "-" and Path(script).suffix
    return program, script if is_script else ""


def _leading_words(line: str) -> Iterator[str]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    with suppress(ValueError):  # A quote inside an expansion, which is where we stop anyway.
        yield from takewhile(_SHELL_SYNTAX.isdisjoint, lexer)


def _check_program(program: str, here: Path, origin: str) -> None:
    if "/" in program:
        path = here / Path(program).expanduser()
        if not path.is_file():
            raise UsageError(f"{origin}: there is no file {path}")
        if not path.stat().st_mode & 0o111:
            raise UsageError(f"{origin}: {path} is not executable; run chmod +x on it")
    elif subprocess.run([*SHELL, 'command -v -- "$0"', program], cwd=here, capture_output=True).returncode:
        hint = f"; for the file in this folder, write ./{program}" if (here / program).is_file() else ""
        raise UsageError(f"{origin}: there is no command {program} on the PATH{hint}")
