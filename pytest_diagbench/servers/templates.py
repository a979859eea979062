"""Templates: a stopped server's data as a tar file, built once and cloned for every episode."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.store import Cache, content_hash
from pytest_diagbench.cases.case import Case, Source, UnprovenCase
from pytest_diagbench.cases.schema import ADMIN, APP, Database
from pytest_diagbench.engines import engine_of
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import CaseError, HarnessError, Unsupported
from pytest_diagbench.progress import Progress
from pytest_diagbench.servers.replica import add_replica, start_replica
from pytest_diagbench.servers.server import Server

_ANYWHERE = Layout("", ("",), private_network=False)


class Templates:
    """The templates in a cache, and the servers that a backend starts from them."""

    def __init__(self, backend: Backend, cache: Cache, progress: Progress) -> None:
        self._backend = backend
        self._cache = cache
        self._progress = progress

    @contextmanager
    def server(self, case: Case) -> Iterator[Server]:
        """Start a fresh, healthy server with the case's data."""
        engine, spec, template = engine_of(case), case.spec, self.template(case)
        disks = {str(folder): int(size) for folder, size in spec.disks.items()}
        settings = {**(engine.replication.primary_settings if spec.replica else {}), **spec.settings}
        with self._open(engine, settings, disks) as server:
            with _blaming(case, "disks" if disks else None):
                server.box.unpack(template)
            if spec.replica:
                add_replica(server, spec.settings)
            with _blaming(case, "disks" if disks else "settings" if spec.settings else None):
                server.require("start-server", "start")
                if spec.replica:
                    start_replica(server)
            if spec.database:
                # For repair scripts that were written for the database's own benchmark.
                server.environment = engine.script_variables(spec.database, ADMIN) | server.environment
            if case.ops:
                server.put_ops(case.ops)
            yield server

    def key(self, case: Case) -> str:
        """Return a hash of all that goes into the case's template."""
        engine = engine_of(case)
        layers = [layer.text for layer in case.layers]
        if case.spec.database:
            layers.append(_dump_key(engine, case.spec.database))
        return content_hash(_engine_key(engine), _accounts_sql(engine, case), case.spec.settings, *layers)

    def template(self, case: Case) -> Path:
        """Return the path of the case's template, which is built at its first use."""
        engine, database = engine_of(case), case.spec.database
        if isinstance(case, UnprovenCase) and not self._backend.isolated:
            raise Unsupported(
                "the case is unproven, and its scripts run only in a sandbox, which the "
                f"{self._backend.name} backend lacks; use the backend local or docker"
            )

        def build(archive: Path) -> None:
            if database and case.dump:
                base = self._dump_template(engine, database, case.dump)
            elif case.dataset:
                base = self._dataset_template(engine, case.dataset)
            else:
                base = self.empty_template(engine)
            self._progress(f"building the template of {case.name} (once)")
            with self._clone(engine, base, case) as server:
                server.load(Source(case.where("accounts"), _accounts_sql(engine, case)))
                server.load(case.setup, database.owner if database else ADMIN)
                if database:
                    _analyze(server, case.setup.origin)
                _save(server, archive)

        return self._cache.file(f"templates/{engine.name}-{self.key(case)}.tar", build)

    def _dataset_template(self, engine: Engine, dataset: Source) -> Path:
        """Return a template with no case's settings or accounts, so that all can share it."""
        app = Source(dataset.origin, engine.accounts.create_sql(APP))

        def build(archive: Path) -> None:
            with self.empty_server(engine) as server:
                self._progress(f"loading the dataset {Path(dataset.origin).name} (once)")
                server.load(app)
                server.load(dataset)
                _save(server, archive)

        key = content_hash(_engine_key(engine), app.text, dataset.text)
        return self._cache.file(f"templates/{engine.name}-dataset-{key}.tar", build)

    def _dump_template(self, engine: Engine, database: Database, dump: Path) -> Path:
        def build(archive: Path) -> None:
            with dump.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != database.sha256:
                    raise CaseError(f"{dump} has changed since it was imported; restore it, or import again")
            with self.empty_server(engine) as server:
                self._progress(f"loading the base database {database.name} (once)")
                server.load(Source(str(dump), engine.accounts.create_owner_sql(database.schema_name)))
                server.load(dump, database.owner)
                _save(server, archive)

        return self._cache.file(f"templates/{engine.name}-dataset-{_dump_key(engine, database)}.tar", build)

    def empty_template(self, engine: Engine) -> Path:
        """Return the path of the template of a server with no data."""

        def build(archive: Path) -> None:
            with self._open(engine, {}) as server:
                self._progress(f"initializing {engine.title} (once)")
                server.require(engine.control.initialize_script, "initialize")
                _save(server, archive)

        return self._cache.file(f"templates/{engine.name}-empty-{_engine_key(engine)}.tar", build)

    @contextmanager
    def empty_server(self, engine: Engine) -> Iterator[Server]:
        """Start a server with no data."""
        with self._clone(engine, self.empty_template(engine), None) as server:
            yield server

    @contextmanager
    def _open(
        self, engine: Engine, settings: Mapping[str, str], disks: Mapping[str, int] = {}
    ) -> Iterator[Server]:
        with Server(engine, self._backend.open(engine, disks)) as server:
            server.configure(settings)
            yield server

    @contextmanager
    def _clone(self, engine: Engine, template: Path, case: Case | None) -> Iterator[Server]:
        with self._open(engine, case.spec.settings if case else {}) as server:
            server.box.unpack(template)
            with _blaming(case, "settings" if case and case.spec.settings else None):
                server.require("start-server", "start")
            yield server


@contextmanager
def _blaming(case: Case | None, key: str | None) -> Iterator[None]:
    """Report a failure as the case's own error, if it has a `key` that can explain it."""
    try:
        yield
    except HarnessError as error:
        if case and key:
            raise CaseError(f"{case.where(key)}: {error}") from None
        raise


def _dump_key(engine: Engine, database: Database) -> str:
    return content_hash(
        _engine_key(engine), engine.accounts.create_owner_sql(database.schema_name), database.sha256
    )


def _analyze(server: Server, origin: str) -> None:
    """Analyze an imported set-up's tables, or plans would change while an agent works."""
    relations = server.engine.catalog.relations(server.query)
    server.load(Source(origin, server.engine.statements.analyze_sql(relations)))


def _engine_key(engine: Engine) -> str:
    return content_hash(
        engine.packages,
        engine.control.files(_ANYWHERE, {}),
        engine.control.initialize_script,
        engine.control.seal_script,
    )


def _accounts_sql(engine: Engine, case: Case) -> str:
    if case.spec.database:
        return "".join(map(engine.accounts.create_sql, case.accounts))
    if case.dataset:
        return "".join(
            engine.accounts.create_sql(name) + engine.accounts.copy_rights_sql(APP, name)
            for name in case.accounts
        )
    return "".join(map(engine.accounts.create_sql, [APP, *case.accounts]))


def _save(server: Server, archive: Path) -> None:
    server.require(server.engine.control.seal_script, "stop")
    server.box.pack(archive)
