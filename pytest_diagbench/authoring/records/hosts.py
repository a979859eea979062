"""Finding hosts' addresses and names in text, and telling them from versions and from `table.column`."""

import ipaddress
import re
from collections.abc import Collection, Iterator

_FLAGS = re.ASCII | re.IGNORECASE
_IPV4 = re.compile(r"(?<![a-z\d])(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\d|\.\d{1,3}\b)", _FLAGS)
# Addresses in use start with 2, 3 or f. A cast such as `a::dec` doesn't.
_IPV6 = re.compile(r"(?<!\w)[23f][\da-f]{3}(?::[\da-f]{0,4}){2,7}(?!\w)", _FLAGS)
_MAC = re.compile(r"(?<![\w:])[\da-f]{2}(?::[\da-f]{2}){5}(?![\w:])", _FLAGS)
_VERSION_BEFORE = re.compile(r"\b(?:version|ver\.?|release|build)[ :=]*\Z|版本[ :\uff1a]*\Z", _FLAGS)
_PRODUCT_BEFORE = re.compile(r"\b(?:mysql|postgres(?:ql)?|oracle|aurora|driver|kernel)[ -]\Z", _FLAGS)

_NAME = re.compile(r"(?<!\w)(?<!\w[.-])[a-z\d][\w-]*(?:\.[a-z\d][\w-]*)*", _FLAGS)
_DOMAINS = re.compile("com|cn|uk|gov|edu|lan|corp|localdomain|intranet|svc|consul|arpa")
_DOMAINS_OR_COLUMNS = re.compile("net|org|io|internal|local|cloud|co|ai|de|fr|nl|eu|jp|ru|br|au|ca|ch")
_MOSTLY_COLUMNS = re.compile("[a-z]{2}|app|dev|prod|staging|test|info|example|private|tech|site")
_FILES = re.compile("sh|py|js|md|gz|go|rb|so|cc|log|sql|txt|csv|json|ya?ml|conf|cnf|jar|tar|zip|service")
_MACHINE = re.compile(
    r"(?:ip|\w*db|pg|postgres|mysql|prod|prd|stg|node|host|srv|server|web|replica|primary)\d*"
)
_NUMBERED = re.compile(r"(?:[a-z]*(?:db|prod|prd|srv|node|host|web)\d{2,3}|(?:pg|mysql)0\d)")
_PRODUCT_VERSION = re.compile(r"(?:pg|postgres|mysql|mariadb)-[1-9]\d?")
_STATEMENT = re.compile(r"\b(?:select|update|insert|delete|alter|create)\s(?:(?!\n\n|\. )[^;])*", _FLAGS)
_TABLE = re.compile(
    r"\b(?:from|join|update|into|table)\s+(?:\w+\.)?(\w+)\b(?![.-]\w)(?=(?:\s+(?:as\s+)?(\w+))?)", _FLAGS
)
_BY_CONTEXT = re.compile(
    r"""(?:(?:host(?:name|addr)?|\bserver)["']?(?:=| ?[:\uff1a] ?(?=["']|[a-z-]+\d))["']?|--host[ =]"""
    r"""|\b(?:psql|pg_\w+|mysql\w*)\b[^\n]{0,200}? (?-i:-h) ?|['`]@['`]|@tcp\(|\bssh (?:\w+@)|://(?:[^\s/]*@)?"""
    r"""|\b(?:host(?: name)?|server(?: at| on)?) (?:["'`]|(?=[a-z-]+\d)))(?P<host>[a-z\d][\w.%-]*)""",
    _FLAGS,
)
_EVERYONES = {"localhost", "127.0.0.1", "0.0.0.0"}


def tables_in(text: str) -> set[str]:
    """Return the tables and aliases that the SQL in `text` names."""
    statements = (match[0] for match in _STATEMENT.finditer(text))
    return {name.lower() for sql in statements for names in _TABLE.findall(sql) for name in names if name}


def find_hosts(text: str, tables: Collection[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each host's address or name. A column of one of `tables` is none."""
    for match in _BY_CONTEXT.finditer(text):
        if (host := match["host"].rstrip(".")).lower() not in _EVERYONES:
            yield match.start("host"), match.start("host") + len(host)
    for match in _IPV4.finditer(text):
        if _is_ipv4(match[0], text[max(match.start() - 20, 0) : match.start()]):
            yield match.span()
    yield from (match.span() for match in _MAC.finditer(text))
    for match in _IPV6.finditer(text):
        if "::" in match[0] or match[0].count(":") == 7:
            yield match.span()
    for match in _NAME.finditer(text):
        before, after = text[max(match.start() - 12, 0) : match.start()], text[match.end() : match.end() + 12]
        if _is_host_name(match[0].lower(), before.lower(), after.lower(), tables):
            yield match.span()


def _is_ipv4(text: str, before: str) -> bool:
    octets = [int(part) for part in text.split(".")]
    if max(octets) > 255 or text in _EVERYONES or _VERSION_BEFORE.search(before):
        return False
    could_be_version = octets[0] < 30 and not ipaddress.ip_address(bytes(octets)).is_private
    return not (could_be_version and _PRODUCT_BEFORE.search(before))


def _is_host_name(name: str, before: str, after: str, tables: Collection[str]) -> bool:
    *labels, last = name.split(".")
    has_port = bool(re.match(r":(?:5432|6432|3306)\b", after))
    if has_port and name not in _EVERYONES and re.search("[a-z]", last) and not _FILES.fullmatch(last):
        return True
    if not labels:
        is_numbered = "-" in name and name[-1].isdigit() and not _PRODUCT_VERSION.fullmatch(name)
        return bool(_NUMBERED.fullmatch(name)) or (
            is_numbered and any(map(_MACHINE.fullmatch, name.split("-")))
        )
    if _DOMAINS.fullmatch(last):
        return True
    if labels[-1].rpartition("-")[2] in tables:
        return False
    if "-" in labels[0] and last.isalpha() and not any(label[0].isdigit() for label in labels[1:]):
        is_domain = len(labels) > 1 or _DOMAINS_OR_COLUMNS.fullmatch(last) or _MOSTLY_COLUMNS.fullmatch(last)
        return bool(is_domain) and not _FILES.fullmatch(last)
    if "_" in labels[-1] or re.search(r"column\W*\Z", before) or re.match(r"\W*column", after):
        return False
    if _DOMAINS_OR_COLUMNS.fullmatch(last):
        return True
    return (
        len(labels) > 1
        and bool(_MOSTLY_COLUMNS.fullmatch(last))
        and last != "id"
        and not _FILES.fullmatch(last)
    )
