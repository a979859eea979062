"""A sample, read and checked as far as that needs no server."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pytest_diagbench.authoring.importing import layout
from pytest_diagbench.authoring.importing.index import Entry
from pytest_diagbench.authoring.importing.sources import SampleFolder, bytes_of, json_of
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.files import text_of
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.injector import Directives

OWNER = "diagnosis"
"""Also the schema, where a sample names none."""
_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
_SERVERS_OWN = (
    "postgres",
    "template0",
    "template1",
    "mysql",
    "sys",
    "information_schema",
    "performance_schema",
)
_PROGRAM = b"\x7fELF"


@dataclass(frozen=True)
class Sample:
    """A DiagDBench sample: its settings, its ticket and its scripts."""

    found: SampleFolder
    entry: Entry
    engine: str
    database: str
    schema: str
    owner: str
    anomaly: str
    description: str
    ticket: Source
    init: Source
    workload: Source
    modification: Source
    injector: Source
    hashes: Mapping[str, str]
    """The SHA-256 of each of its files, by name."""

    @property
    def digest(self) -> str:
        """A hash that is the same under either set of file names, and wherever the sample is kept."""
        sources = (self.ticket, self.init, self.workload, self.modification, self.injector)
        facts = (self.engine, self.database, self.schema, self.owner, self.anomaly, self.description)
        return content_hash(facts, [source.text for source in sources])

    @property
    def injector_bytes(self) -> bytes:
        """The injector as it was saved."""
        return bytes_of(self.injector.origin, self.found.files[layout.INJECTOR[0]])


def read_sample(found: SampleFolder, entry: Entry) -> Sample:
    """Read a sample's files, with `entry` for what they leave out. Raises `CaseError` if it is unusable."""
    files = _Files(found)
    injector = _injector(files)
    config, told = files.json(layout.CONFIG), files.json(layout.DESCRIPTION)
    account = config.get("system_user_config")
    where = files.origin(layout.CONFIG)

    def name(key: str, value: object, default: str | None = None) -> str:
        if not (text := str(value or "").strip() or default):
            raise CaseError(f"{where}: {key} is missing, here and in any {layout.INDEX}")
        if not _NAME.fullmatch(text):
            raise CaseError(
                f"{where}: {key} must be lower-case letters, digits and underscores, not {text!r}"
            )
        return text

    def setting(key: str) -> object:
        return config.get(key) or entry.get(key)

    engine, database = _engine(where, setting("dbms")), name("database_name", setting("database_name"))
    if database in _SERVERS_OWN:
        raise CaseError(f"{where}: database_name is {database}, which is a server's own")
    description = told.get("Description") or entry.get("anomaly_description")
    if not (isinstance(description, str) and description.strip()):
        raise CaseError(f"{files.origin(layout.DESCRIPTION)}: there is no Description, and a judge needs one")
    return Sample(
        found=found,
        entry=entry,
        engine=engine,
        database=database,
        schema=name("database_schema_name", setting("database_schema_name"), OWNER),
        owner=name("DB_USER", account.get("DB_USER") if isinstance(account, dict) else None, OWNER),
        anomaly=str(told.get("Name") or entry.get("anomaly_name") or "").strip(),
        description=description.strip(),
        ticket=files.required(layout.TICKET),
        init=files.optional(layout.INIT),
        workload=files.required(layout.WORKLOAD),
        modification=files.optional(layout.MODIFICATION),
        injector=injector,
        hashes=dict(sorted(files.hashes.items())),
    )


def _engine(where: str, dbms: object) -> str:
    if not dbms:
        raise CaseError(f"{where}: dbms is missing, here and in any {layout.INDEX}")
    if engine := next((name for name in NAMES if name in str(dbms).lower()), None):
        return engine
    raise CaseError(f"{where}: dbms is {dbms!r}, and only PostgreSQL and MySQL run here")


def _injector(files: "_Files") -> Source:
    data = files.read(layout.INJECTOR) or b""
    if data.startswith(_PROGRAM) or re.search(
        rb"(?m)^(?!\s*#).*" + re.escape(layout.ENCRYPTED.encode()), data
    ):
        what = "is a compiled program" if data.startswith(_PROGRAM) else f"only launches {layout.ENCRYPTED}"
        raise CaseError(
            f"{files.origin(layout.INJECTOR)}: the injector is encrypted: it {what}. "
            "Only a plain script can be imported"
        )
    injector = files.required(layout.INJECTOR)
    Directives.of(injector)
    return injector


class _Files:
    def __init__(self, found: SampleFolder) -> None:
        self._found = found
        self.hashes: dict[str, str] = {}

    def _name(self, names: tuple[str, ...]) -> str:
        return next((name for name in names if name in self._found.files), names[0])

    def origin(self, names: tuple[str, ...]) -> str:
        return f"{self._found.origin}/{self._name(names)}"

    def read(self, names: tuple[str, ...]) -> bytes | None:
        if (content := self._found.files.get(self._name(names))) is None:
            return None
        data = bytes_of(self.origin(names), content)
        self.hashes[self._name(names)] = hashlib.sha256(data).hexdigest()
        return data

    def json(self, names: tuple[str, ...]) -> dict[str, Any]:
        data = self.read(names)
        return {} if data is None else json_of(self.origin(names), data, dict)

    def optional(self, names: tuple[str, ...]) -> Source:
        return Source(self.origin(names), text_of(self.origin(names), self.read(names) or b""))

    def required(self, names: tuple[str, ...]) -> Source:
        if self.read(names) is None:
            raise CaseError(f"{self._found.origin}: {' or '.join(names)} is missing")
        if not (source := self.optional(names)).text.strip():
            raise CaseError(f"{source.origin}: this file is empty")
        return source
