"""Finding out, before any server starts, that the command of `cmd:` can't run."""

import re
import shlex
import subprocess
from itertools import dropwhile
from pathlib import Path

from pytest_diagbench.errors import UsageError

SHELL = ("/bin/sh", "-c")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_PLAIN = re.compile(r"[\w./ +@~-]+")
_INTERPRETER = re.compile(r"(python|pypy|node|ruby|perl|php|lua|bash|dash|zsh|sh|Rscript|julia)[\d.]*")


def check_command(line: str, here: Path) -> None:
    origin = f"--agent=cmd:{line}"
    parsed = subprocess.run([SHELL[0], "-n", "-c", line], capture_output=True, text=True, errors="replace")
    if parsed.returncode:
        raise UsageError(f"{origin}: the shell can't read this: {' '.join(parsed.stderr.split())}")
    if not line.strip():
        raise UsageError(f"{origin} names no command; write one, as in --agent='cmd:node agent.js'")
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        tokens = list(lexer)
    except ValueError:
        return
    words = list(dropwhile(_ASSIGNMENT.match, tokens))
    # What depends on the shell's expansions is found out when it runs.
    if not words or not _PLAIN.fullmatch(words[0]) or any(token.startswith("PATH=") for token in tokens):
        return
    _check_program(words[0], here, origin)
    script = words[1] if len(words) > 1 and _INTERPRETER.fullmatch(Path(words[0]).name) else ""
    is_a_path = _PLAIN.fullmatch(script) and not script.startswith("-") and Path(script).suffix
    if is_a_path and not (here / Path(script).expanduser()).exists():
        raise UsageError(f"{origin}: there is no file {here / script}")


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
