"""Finding the names in an object as an agent wrote it, such as `role reminders` or `work_mem=64kB`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

Name = tuple[str, ...]
"""The parts of a dotted name."""

_LONGEST_TEXT = 2000
_MOST_WORDS_IN_A_NAME = 6
_ID_LABEL = re.compile(r"(pid|id|process|backend|session|connection|thread|\w+_p?id)(e?s)?")
_SESSION_LABEL = re.compile(
    r"(session|connection|role|user|account|login|client|application|program|service|job|transaction)s?"
    r"|(use|user|rol|application|program)_?name"
)
_LABEL = re.compile(
    rf"{_SESSION_LABEL.pattern}|(pid|id|process|backend|thread|table|column|index|key|view|function|procedure"
    r"|routine|trigger|setting|parameter|variable|schema|database|slot|gid)(e?s)?"
    r"|(rel|table|column|index|slot|variable)?_?name|processlist_id|pg_stat_activity"
)
_AGENT_OF = ("by", "as", "from")
_BETWEEN_CLAUSES = re.compile(r"[,;()/@&]|\s(?:and|but|-+|\u2014)\s|\s(?=rather than|instead of|unlike)")
_DENIAL = re.compile(
    r"^\s*(not(?!\s+\w+ed\b)|rather than|instead of|unlike)\b"
    r"|\b(harmless|innocent|unrelated|not (the cause|at fault))\b"
)
_WAITING = re.compile(r"\b(block|wait|victim|queue|stuck|h[oe]ld\w* up)")

_VALUE = re.compile(r"""\b(\w+)["'`]?\s*:?=\s*(?!\w+\.[a-z_])('[^']*'|"[^"]*"|[^\s;()=]+(?![^\s;()]))""")
# A possessive, an account's host, an index's method, an abbreviation, and quotes.
_NOISE = re.compile(
    r"""(?<=\w)['\u2019]s\b|(?<=[\w'"`])@['"`]?(?:localhost|replica|[%\d][\w%.:-]*|[\w-]+\.[\w%.-]+)|\susing\s+\w+\s*(?=\()"""
    r"""|\b(?:e\.g|i\.e)\.|["'`\[\]\u2018\u2019\u201c\u201d]"""
)
_ARGUMENTS = re.compile(r"(?<=\w)\((?:[^()]|\([^()]*\))*\)")
_TYPE = re.compile(
    r"\b((big|small)?int(eger)?|numeric|decimal|(var)?char|text|date|timestamp\w*|uuid|boolean)\b"
)
_MEMBER = r"\s*([\w$-]+)(?:\(\d+\)|\s+(?:asc|desc|\w+_ops))*\s*"
_MEMBERS = re.compile(rf"(?<![\w$.-])([\w$.-]+)\(((?:{_MEMBER},)*{_MEMBER})\)")
_WORD = re.compile(r"[\w$]+(?:[-.][\w$]+)*")


@dataclass(frozen=True)
class Mention:
    """One word, or dotted name, of an object."""

    name: Name
    is_certain: bool
    """Whether it is surely meant as a name, and is no mere word of a description."""
    as_session: bool = False
    """Whether it is called a session or an account, as in `role reminders`."""
    is_alone: bool = False
    """Whether it is a whole item of a list."""
    is_denied: bool = False
    """Whether it is set against an earlier name, as in `desk, not audit`."""
    is_waiting: bool = False
    """Whether it may be named as a victim: by its process id alone, or beside words such as `blocked`."""


def folded(text: str) -> str:
    """Return a name's part in lower case, with underscores for hyphens, spaces and other marks."""
    return re.sub(r"[^\w$]+", "_", text.casefold())


def mentions(text: str, known: Collection[str], sessions: Mapping[str, str]) -> list[Mention]:
    """Return what an object names, in order. A setting's value and an unknown process id are left out.

    `known` are the `folded` names that the case has, and `sessions` are sessions' names by process id.
    """
    plain = _plain(text, known)
    is_waiting = bool(_WAITING.search(plain))
    found: list[Mention] = []
    are_ids = True
    for clause in _BETWEEN_CLAUSES.split(plain):
        words = list(_joined([word.replace("-", "_") for word in _WORD.findall(clause)], known))
        is_denied = bool(found and _DENIAL.search(clause))
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            if word[0].isdigit() and word not in known:
                if are_ids and word in sessions:
                    found.append(
                        Mention((sessions[word],), False, True, is_denied=is_denied, is_waiting=True)
                    )
                continue
            are_ids = bool(_ID_LABEL.fullmatch(word))
            is_label = bool(_LABEL.fullmatch(word))
            if is_label and word not in known:
                continue
            is_certain = not is_label and (word in known or "." in word)
            as_session = before in _AGENT_OF or any(map(_SESSION_LABEL.fullmatch, (before, after)))
            name = tuple(word.split("."))
            found.append(Mention(name, is_certain, as_session, len(words) == 1, is_denied, is_waiting))
    return found


def _plain(text: str, known: Collection[str]) -> str:
    """Lower-case text without values, quotes or signatures, in which `t(a, b)` has become `t.a t.b`."""

    def key(pair: re.Match[str]) -> str:
        return pair[1] if pair[1] in known and not _LABEL.fullmatch(pair[1]) else pair[0]

    def members(listed: re.Match[str]) -> str:
        if _LABEL.fullmatch(listed[1]):
            return listed[0]
        return " ".join(f"{listed[1]}.{member}" for member in re.findall(_MEMBER, listed[2]))

    def signature(arguments: re.Match[str]) -> str:
        is_signature = _TYPE.search(arguments[0]) and not _MEMBERS.fullmatch(f"f{arguments[0]}")
        return "" if is_signature else arguments[0]

    bare = _NOISE.sub("", _VALUE.sub(key, text[:_LONGEST_TEXT].casefold()))
    return _MEMBERS.sub(members, _ARGUMENTS.sub(signature, bare))


def _joined(words: list[str], known: Collection[str]) -> Iterator[str]:
    """Join `office console` into a name that the case has, and part `reminders-service` from its label."""
    start = 0
    while start < len(words):
        for count in range(min(_MOST_WORDS_IN_A_NAME, len(words) - start), 1, -1):
            first, *middle, last = words[start : start + count]
            if "_".join([first.rpartition(".")[2], *middle, last.partition(".")[0]]) in known:
                yield "_".join([first, *middle, last])
                break
        else:
            count, word = 1, words[start]
            name, _, label = word.rpartition("_")
            is_labelled = word not in known and name in known and _SESSION_LABEL.fullmatch(label)
            yield from (name, label) if is_labelled else (word,)
        start += count
