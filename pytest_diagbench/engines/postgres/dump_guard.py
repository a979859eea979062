"""Finding what in a `psql` script would use the shell or the files of the machine that it runs on."""

import re

from pytest_diagbench.cases.dumps.splitting import Piece
from pytest_diagbench.engines.dumps import SqlText
from pytest_diagbench.engines.postgres.dump_syntax import HIDDEN

# Any other command may, so that one which a later psql adds is never let through unread.
_HARMLESS_COMMAND = re.compile(
    r"\\(?:(?:c|connect|(?:un)?set|if|elif|else|endif|gexec|gset|gdesc|q?echo|warn|encoding|timing|(?:un)?restrict"
    r"|[atxpr]|pset|q|quit|bind|conninfo|[dlz][A-Za-z+]*)(?![^\s;])[^`]*|(?:gx?|o|out)\s*"
    r"|(?i:copy\s(?:[^'\"]|\"[^\"]*\")*?\b(?:from\s+stdin|to\s+stdout)\b.*))\Z",
    re.DOTALL,
)
_FUNCTIONS = (
    *("lo_import", "lo_export", "pg_read_file", "pg_read_binary_file", "pg_ls_dir", "pg_stat_file"),
    *("pg_file_write", "pg_file_rename", "pg_file_unlink"),
)
_IN_SQL = re.compile(
    r"\bCOPY\b[^;]*?\b(?:FROM|TO)\s*(?:PROGRAM\b|(?:E|U&)?'|[$:%])"
    rf"|\b(?:{'|'.join(_FUNCTIONS)})\"?\s*\("
    r"|\b(?:LANGUAGE|EXTENSION(?:\s+IF\s+NOT\s+EXISTS)?|WRAPPER)\s+['\"]?(?:internal|pl\w+u|plsh|file_fdw|adminpack)\b"
    r"|\bAS\s+'(?!\$libdir/\w+')[^'\s]*/[^'\s]*'\s*,|\bLOAD\s+'[^']*/"
    r"|\bALTER\s+SYSTEM\s+SET\s+\"?\w*(?:_command|_librar\w+|_director\w+|_file\w*|_path)\b"
    r"|\b(?:dynamic_library_path|extension_control_path)\b",
    re.IGNORECASE,
)
_HOLDS_CODE = r"DO\b|CREATE (?:OR REPLACE )?(?:FUNCTION|PROCEDURE)\b"
_COMMENT = re.compile(r"--[^\n]*|/\*.*?\*/", re.DOTALL)
# What a range type's constructors are dumped with, and which reaches nothing.
_RANGE_CODE = re.compile(r"LANGUAGE internal[\w\s]* AS \$\$(?:multi)?range_constructor\d\$\$")


def use_of_the_host(piece: Piece) -> str | None:
    """Return the words by which a statement or a command uses a shell or files, if it does."""
    if piece.kind == "inserts" or (piece.end and piece.text.startswith(b"INSERT ")):
        lowered = piece.text.lower()
        if not any(name.encode() in lowered for name in _FUNCTIONS):
            return None
    text = piece.text.decode(errors="replace")
    if piece.kind == "command" and not _HARMLESS_COMMAND.match(text):
        return _headline(text)
    sql = SqlText(piece.text, HIDDEN)
    # Strings are data, unless they are a body, a variable's value or the input of \gexec.
    if piece.kind == "command" or sql.match(_HOLDS_CODE) or (piece.kind == "statement" and not piece.end):
        text = _RANGE_CODE.sub("", text)
        found = _IN_SQL.search(text) or _IN_SQL.search(_COMMENT.sub(" ", text))
    else:
        keeps_strings = sql.match(r"LOAD\b|CREATE (?:EXTENSION|LANGUAGE)\b")
        found = _IN_SQL.search(text if keeps_strings else HIDDEN.sub(_without_data, text))
    return _headline(found[0]) if found else None


def _without_data(found: re.Match[str]) -> str:
    return " " if found["blank"] else found[0] if found[0].startswith('"') else "''"


def _headline(text: str) -> str:
    words = " ".join(text.split())
    return f"`{words if len(words) <= 60 else words[:57] + '...'}`"
