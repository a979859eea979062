"""Templates: a stopped server's data as a tar file, built once and cloned for every episode."""

import json
import re
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.store import Cache, content_hash
from pytest_diagbench.cases.case import Case, Source, UnprovenCase
from pytest_diagbench.cases.dumps.dump import Dump, databases_created, read_script, sha256_of
from pytest_diagbench.cases.schema import ADMIN, APP, DATABASE, DATABASE_NAME, Database
from pytest_diagbench.engines import engine_of, get_engine
from pytest_diagbench.engines.dumps import LoadTerms, without_sandbox
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import BaseDatabaseError, CaseError, HarnessError, Unsupported
from pytest_diagbench.host import EPISODE_BYTES, available_memory
from pytest_diagbench.progress import Progress, Routine
from pytest_diagbench.servers.loader import DumpLoader, Loaded
from pytest_diagbench.servers.provenance import refuse_dumps
from pytest_diagbench.servers.replica import add_replica, start_replica
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.spares import Spare, Spares

_LOADER = 1
"""The version of what the loader makes of a script, and of the comment in a template's header."""
_SPARE_MARGIN = 2
"""A spare is made only while the memory has room for so many more episodes of its size."""
_ANYWHERE = Layout("", ("",), private_network=False)


class Templates:
    """The templates in a cache, and the servers that a backend starts from them."""

    def __init__(self, backend: Backend, cache: Cache, progress: Progress) -> None:
        self._backend = backend
        self._cache = cache
        self._progress = progress
        self.spares = Spares()

    @contextmanager
    def server(self, case: Case) -> Iterator[Server]:
        """Start a fresh, healthy server with the case's data, or take a spare one."""
        if spare := self.spares.take(case):
            with closing(spare):
                if server := spare.server():
                    with server.kills.ruled_out():
                        yield server
                    return
        with self._unstarted(case) as server, server.kills.ruled_out():
            _start(server, case)
            yield server

    def spare(self, case: Case) -> Spare | None:
        """Begin to clone a server for a later call of `server`, if that is safe and there is room."""
        # With no sandbox, an agent could reach the files that its repair is to be replayed on.
        if case.spec.is_timed or not self._backend.isolated or not (template := self.path(case)).exists():
            return None
        if available_memory() < _SPARE_MARGIN * (template.stat().st_size + EPISODE_BYTES):
            return None
        self.spares.add(spare := Spare(case, self._unstarted(case), lambda server: _start(server, case)))
        return spare

    @contextmanager
    def _unstarted(self, case: Case) -> Iterator[Server]:
        engine, spec, template = self.engine(case), case.spec, self.template(case)
        disks = {str(folder): int(size) for folder, size in spec.disks.items()}
        settings = {**(engine.replication.primary_settings if spec.replica else {}), **spec.settings}
        programs = [text for name, text in case.ops.items() if not name.endswith(".md")]
        with self._open(engine, settings, disks) as server:
            server.kills.listen(lambda: [repr(spec), *(one.text for one in case.fault_files), *programs])
            with _blaming(case, "disks" if disks else None):
                server.box.unpack(template)
            yield server

    def path(self, case: Case) -> Path:
        """Return where the case's template is, or will be once it is built."""
        return self._cache.root / self._name(case)

    def _name(self, case: Case) -> str:
        return f"templates/{case.spec.engine}-{self.key(case)}.tar"

    def engine(self, case: Case) -> Engine:
        """Return the case's engine in the database that it runs in, which its set-up may have made."""
        return engine_of(case, _loaded(self.template(case)).database)

    def key(self, case: Case) -> str:
        """Return a hash of all that goes into the case's template."""
        engine = engine_of(case)
        layers = [layer.checksum if isinstance(layer, Dump) else layer.text for layer in case.layers]
        if case.spec.imported:
            layers.append(_dump_key(engine, case.spec.imported))
        accounts = _accounts_sql(engine, case) + "".join(case.bare_accounts)
        return content_hash(
            _LOADER, _engine_key(engine), accounts, case.spec.settings, case.spec.database, *layers
        )

    def template(self, case: Case) -> Path:
        """Return the path of the case's template, which is built at its first use."""
        imported = case.spec.imported
        if isinstance(case, UnprovenCase) and not self._backend.isolated:
            raise Unsupported(
                "the case is unproven, and its scripts run only in a sandbox, which the "
                f"{self._backend.name} backend lacks; use the backend local or docker"
            )
        if self._backend.is_fallback:
            refuse_dumps(case)

        def build(archive: Path) -> None:
            engine = _first_engine(case)
            if imported and case.dump:
                base = self._dump_template(engine, imported, case.dump)
            elif case.dataset:
                base = self._dataset_template(engine, case.dataset, case.bare_accounts)
            else:
                base = self.empty_template(engine)
            before = self._usable(base)
            chosen = imported.name if imported else cast(str | None, case.spec.database)
            start = chosen if chosen in before.choices else before.database
            engine = engine_of(case, start or engine.database)
            self._progress(Routine(f"building the template of {case.name} (once)"))
            with self._clone(engine, base, case, to_load=True) as server:
                loader, accounts = (
                    self._loader(server),
                    Source(case.where("accounts"), _accounts_sql(engine, case)),
                )
                if case.dataset:  # It may have named these accounts, which are then there already.
                    loader.load(accounts, self._terms(ADMIN, ()))
                else:
                    server.load(accounts)
                terms = (
                    self._terms(imported.owner, case.accounts)
                    if imported
                    else self._terms(ADMIN, (APP, *case.accounts))
                )
                loads = [loader.load(setup, replace(terms, chosen=chosen)) for setup in case.setups]
                loaded = next((one for one in loads if one.sandbox_need), loads[-1])
                _require_database(case, loaded, chosen)
                if imported:
                    _analyze(server, case.setup.origin)
                _save(
                    server, archive, replace(loaded, sandbox_need=before.sandbox_need or loaded.sandbox_need)
                )

        path = self._cache.file(self._name(case), build)
        self._usable(path)
        return path

    def _usable(self, template: Path) -> Loaded:
        """Return what loading a template showed. If that needed a sandbox, so does using it."""
        if (loaded := _loaded(template)).sandbox_need and not self._backend.isolated:
            raise without_sandbox(loaded.sandbox_need)
        return loaded

    def _loader(self, server: Server) -> DumpLoader:
        return DumpLoader(server, self._backend, self._cache.root / "templates", self._progress)

    def _terms(self, login: str, accounts: tuple[str, ...]) -> LoadTerms:
        return LoadTerms(login, accounts, is_sandboxed=self._backend.isolated)

    def _dataset_template(self, engine: Engine, dataset: Source, bare_accounts: Sequence[str]) -> Path:
        """Return a template with no case's settings or accounts, so that all can share it."""
        logins = [engine.accounts.create_sql(APP), *map(engine.accounts.create_bare_sql, bare_accounts)]
        app = Source(dataset.origin, "".join(logins))

        def build(archive: Path) -> None:
            with self._clone(engine, self.empty_template(engine), None, to_load=True) as server:
                self._progress(Routine(f"loading the dataset {Path(dataset.origin).name} (once)"))
                server.load(app)
                _save(server, archive, self._loader(server).load(dataset, self._terms(ADMIN, (APP,))))

        content = dataset.checksum if isinstance(dataset, Dump) else dataset.text
        key = content_hash(_LOADER, _engine_key(engine), app.text, content)
        return self._cache.file(f"templates/{engine.name}-dataset-{key}.tar", build)

    def _dump_template(self, engine: Engine, database: Database, dump: Path) -> Path:
        def build(archive: Path) -> None:
            script = read_script(dump, engine.name)
            if sha256_of(dump) != database.sha256:
                raise CaseError(f"{dump} has changed since it was imported; restore it, or import again")
            # A dump of several databases keeps them apart. Any other is of this one, under whatever name.
            is_merged = (
                len(created := databases_created(script, engine.name)) < 2 or database.name not in created
            )
            terms = replace(
                self._terms(database.owner, ()), chosen=database.name, is_owners=True, is_merged=is_merged
            )
            lend, take_back = engine.accounts.lend_superuser_sql()
            with self._clone(engine, self.empty_template(engine), None, to_load=True) as server:
                self._progress(f"loading the base database {database.name} (once)")
                server.load(Source(str(dump), engine.accounts.create_owner_sql(database.schema_name) + lend))
                loaded = self._loader(server).load(script, terms)
                server.load(Source(str(dump), take_back))
                _save(server, archive, loaded)

        try:
            return self._cache.file(
                f"templates/{engine.name}-dataset-{_dump_key(engine, database)}.tar", build
            )
        except CaseError as error:
            raise BaseDatabaseError(str(error)) from None

    def empty_template(self, engine: Engine) -> Path:
        """Return the path of the template of a server with no data."""

        def build(archive: Path) -> None:
            with self._open(engine, {}) as server, server.kills.ruled_out():
                self._progress(Routine(f"initializing {engine.title} (once)"))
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
    def _clone(
        self, engine: Engine, template: Path, case: Case | None, *, to_load: bool = False
    ) -> Iterator[Server]:
        # SQL can put together a command as it runs, which no reading of the script would find.
        is_confined = to_load and not self._backend.isolated
        settings = {
            **(case.spec.settings if case else {}),
            **(engine.dumps.confined_settings if is_confined else {}),
        }
        with self._open(engine, settings) as server, server.kills.ruled_out():
            server.box.unpack(template)
            if is_confined:
                server.box.confine()
            with _blaming(case, "settings" if case and case.spec.settings else None):
                server.require("start-server", "start")
            yield server


def _start(server: Server, case: Case) -> None:
    """Start a clone of the case's template, with its replica."""
    spec = case.spec
    if spec.replica:
        add_replica(server, spec.settings)
    with _blaming(case, "disks" if spec.disks else "settings" if spec.settings else None):
        server.require("start-server", "start")
        if spec.replica:
            start_replica(server)
    if spec.imported:
        # For repair scripts that were written for the database's own benchmark.
        server.environment = server.engine.script_variables(spec.imported, ADMIN) | server.environment
    if case.ops:
        server.put_ops(case.ops)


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
        _LOADER, _engine_key(engine), engine.accounts.create_owner_sql(database.schema_name), database.sha256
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
    if case.spec.imported:
        return "".join(map(engine.accounts.create_sql, case.accounts))
    if case.dataset:
        return "".join(
            engine.accounts.create_sql(name) + engine.accounts.copy_rights_sql(APP, name)
            for name in case.accounts
        )
    return "".join(map(engine.accounts.create_sql, [APP, *case.accounts]))


def _first_engine(case: Case) -> Engine:
    """Return the engine where loading starts: in the case's database, unless a script will make that."""
    is_made = any(case.spec.database in databases_created(layer, case.spec.engine) for layer in case.layers)
    return engine_of(case, DATABASE if is_made else None)


def _require_database(case: Case, loaded: Loaded, chosen: str | None) -> None:
    choices = " and ".join(loaded.choices)
    if not loaded.database:
        raise CaseError(
            f"{case.where('database')}: the set-up makes tables in the databases {choices}; name the one "
            f"that the workload runs in, as in `database: {loaded.choices[0]}`"
        )
    if chosen and loaded.choices and chosen not in loaded.choices:
        raise CaseError(f"{case.where('database')}: the set-up makes no tables in {chosen}, but in {choices}")
    if not re.fullmatch(DATABASE_NAME, loaded.database):
        raise CaseError(
            f"{case.setup.origin}: a case can't run in a database named {loaded.database!r}; dump it without "
            "its name, or rename it to letters, digits and any of _.-"
        )


def _save(server: Server, archive: Path, loaded: Loaded | None = None) -> None:
    """Stop the server and pack its data. What loading showed goes in the same file, to stay with it."""
    engine = server.engine
    if loaded and loaded.database:
        # The statistics of statements are reset from there.
        server.environment |= get_engine(engine.name, loaded.database, engine.build).control.environment(
            server.box.layout
        )
    server.require(engine.control.seal_script, "stop")
    server.box.pack(archive, json.dumps(asdict(loaded)) if loaded else "")


def _loaded(template: Path) -> Loaded:
    with tarfile.open(template, "r:") as archive:
        fields = json.loads(archive.pax_headers.get("comment", "{}"))
    return Loaded(
        fields.get("database", ""), tuple(fields.get("choices", ())), fields.get("sandbox_need", "")
    )
