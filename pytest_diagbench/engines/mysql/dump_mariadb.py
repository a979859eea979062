"""What MariaDB prints in a table's definition and MySQL spells another way."""

import re

from pytest_diagbench.engines.dumps import SqlText

SIGN = re.compile(rb"\d-MariaDB|MariaDB dump")
"""What the heading of its dumps has, and that of phpMyAdmin's and other tools' exports from it."""

_TEXT_FOR = {"uuid": "char(36)", "inet4": "varchar(15)", "inet6": "varchar(45)"}
_TYPE = rf"(?P<column>[(,]\s*`_*` )(?P<type>{'|'.join(_TEXT_FOR)})\b"
_DEFAULT = (
    r"(?P<column>`_*` (?P<type>\w+)(?:\([^)]*\))?[^,\n]*? DEFAULT )"
    r"(?:(?P<call>\w+\((?:[^()]|\([^()]*\))*\))|(?:'_*')+|-?\d[\d.]*(?!\w))"
)


def translate_table(sql: SqlText) -> None:
    """Edit a CREATE TABLE of MariaDB's so that MySQL takes it."""
    sql.replace(r"\bENGINE=Aria\b", "ENGINE=InnoDB")
    sql.replace(r" (?:(?:PAGE_CHECKSUM|TRANSACTIONAL)=\d|ROW_FORMAT=PAGE\b)", "")
    sql.replace(_TYPE, lambda found: found["column"] + _TEXT_FOR[found["type"].lower()])
    sql.replace(_DEFAULT, _default)


def _default(found: dict[str, str]) -> str:
    """Put in parentheses a call, unless it is a timestamp's own, and any default of a text or a blob."""
    kind, value = found["type"].lower(), found[""].removeprefix(found["column"])
    is_stamp = kind in ("timestamp", "datetime") and value.lower().startswith("current_timestamp(")
    is_expression = (found["call"] and not is_stamp) or kind.endswith(("text", "blob"))
    return f"{found['column']}({value})" if is_expression else found[""]
